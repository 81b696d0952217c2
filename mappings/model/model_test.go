package model_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/import-infra/import-infra/mappings/model"
)

func TestJSONKeepsEveryDigitAndTellsEmptyValuesApart(t *testing.T) {
	const text = `{"a":[null,false,0,"",[],{}],"big":9007199254740993,"text":"<é>\n"}`
	value, err := model.ParseJSON(text)
	if got := model.JSON(value); err != nil || got != text {
		t.Fatalf("got %s, %v", got, err)
	}
	object, _ := value.(model.Object)
	for i, a := range object.List("a") {
		for j, b := range object.List("a") {
			if model.Equal(a, b) != (i == j) {
				t.Errorf("Equal(%s, %s) is wrong", model.JSON(a), model.JSON(b))
			}
		}
	}
}

func TestNumbersCompareByMagnitude(t *testing.T) {
	if !model.Equal(model.Number("1.0"), model.Number("10e-1")) ||
		model.Equal(model.Number("9007199254740993"), model.Number("9007199254740992")) {
		t.Error("numbers do not compare by exact magnitude")
	}
}

func TestDeepJSONIsRefused(t *testing.T) {
	depth := model.MaxDepth + 2
	_, err := model.ParseJSON(strings.Repeat("[", depth) + strings.Repeat("]", depth))
	if err == nil || !strings.Contains(err.Error(), "levels deep") {
		t.Errorf("got %v", err)
	}
}

func TestPackKeepsExpressionsAndDropsSecrets(t *testing.T) {
	build := func(secret, content string) model.Value {
		return model.Object{
			"$":      model.String("a key that looks like a tag"),
			"env":    model.Template{model.String("A="), model.Variable{Name: "a", Secret: secret, Nonsensitive: true}},
			"block":  model.Blocks{model.Object{"body": model.File{Path: "files/a.js", Content: content}}},
			"policy": model.Call{Function: "jsonencode", Arguments: model.List{model.Object{"$ref": nil}}},
		}
	}
	stored, err := model.ParseJSON(model.JSON(model.Pack(build("hunter2", "code"))))
	if err != nil {
		t.Fatal(err)
	}
	if got, err := model.Unpack(stored); err != nil || !model.Equal(got, build("", "")) {
		t.Errorf("got %#v, %v", got, err)
	}
}

func TestAddressesThatABlockCannotHaveAreRefused(t *testing.T) {
	for _, text := range []string{"module.a.b", "module.a.b.c", "a.b[0]", "a", "a.b.c", `a["b"]`} {
		if address, err := model.ParseAddress(text); err == nil {
			t.Errorf("%s parses as %v", text, address)
		}
	}
}

func TestALongListIsReadInOrderAndWithinTheDepth(t *testing.T) {
	var elements []string
	for i := range 100_000 {
		elements = append(elements, `{"n":`+strconv.Itoa(i)+`}`)
	}
	text := "[" + strings.Join(elements, ",") + "]"
	if value, err := model.ParseJSON(text); err != nil || model.JSON(value) != text {
		t.Errorf("the list is not read as it was written (%v)", err)
	}
	deep := strings.Repeat("[", model.MaxDepth+1) + strings.Repeat("]", model.MaxDepth+1)
	if _, err := model.ParseJSON(strings.Replace(text, "99999", deep, 1)); err == nil {
		t.Error("a last element that is too deep is taken")
	}
}
