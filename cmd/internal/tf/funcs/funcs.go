// Package funcs holds the functions of Terraform's language that depend on their arguments alone.
// Those that read files, decode documents, convert types or catch errors belong to the evaluator.
package funcs

import (
	"net/url"
	"path"
	"strings"

	yaml "github.com/zclconf/go-cty-yaml"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// Lookup returns a function by its name in the language.
func Lookup(name string) (function.Function, bool) {
	f, found := table[name]
	return f, found
}

var table = map[string]function.Function{
	"abs":             stdlib.AbsoluteFunc,
	"alltrue":         quantifier(false),
	"anytrue":         quantifier(true),
	"base64decode":    ofText(decodeBase64),
	"base64encode":    digestOfText("base64"),
	"base64sha256":    digestOfText("base64sha256"),
	"base64sha512":    digestOfText("base64sha512"),
	"basename":        ofText(infallible(path.Base)),
	"ceil":            stdlib.CeilFunc,
	"chomp":           stdlib.ChompFunc,
	"chunklist":       stdlib.ChunklistFunc,
	"cidrhost":        cidrHost,
	"cidrnetmask":     ofText(netmask),
	"cidrsubnet":      cidrSubnet,
	"coalesce":        coalesce,
	"coalescelist":    stdlib.CoalesceListFunc,
	"compact":         stdlib.CompactFunc,
	"concat":          stdlib.ConcatFunc,
	"contains":        stdlib.ContainsFunc,
	"dirname":         ofText(infallible(path.Dir)),
	"distinct":        distinct,
	"element":         stdlib.ElementFunc,
	"endswith":        textTest(strings.HasSuffix),
	"flatten":         stdlib.FlattenFunc,
	"floor":           stdlib.FloorFunc,
	"format":          stdlib.FormatFunc,
	"formatdate":      stdlib.FormatDateFunc,
	"formatlist":      stdlib.FormatListFunc,
	"indent":          stdlib.IndentFunc,
	"index":           index,
	"join":            stdlib.JoinFunc,
	"jsonencode":      stdlib.JSONEncodeFunc,
	"keys":            stdlib.KeysFunc,
	"length":          length,
	"log":             stdlib.LogFunc,
	"lookup":          stdlib.LookupFunc,
	"lower":           stdlib.LowerFunc,
	"max":             stdlib.MaxFunc,
	"md5":             digestOfText("md5"),
	"merge":           stdlib.MergeFunc,
	"min":             stdlib.MinFunc,
	"one":             one,
	"parseint":        stdlib.ParseIntFunc,
	"pow":             stdlib.PowFunc,
	"range":           stdlib.RangeFunc,
	"regex":           stdlib.RegexFunc,
	"regexall":        stdlib.RegexAllFunc,
	"replace":         replace,
	"reverse":         stdlib.ReverseListFunc,
	"setintersection": stdlib.SetIntersectionFunc,
	"setproduct":      stdlib.SetProductFunc,
	"setsubtract":     stdlib.SetSubtractFunc,
	"setunion":        stdlib.SetUnionFunc,
	"sha1":            digestOfText("sha1"),
	"sha256":          digestOfText("sha256"),
	"sha512":          digestOfText("sha512"),
	"signum":          stdlib.SignumFunc,
	"slice":           stdlib.SliceFunc,
	"sort":            stdlib.SortFunc,
	"split":           stdlib.SplitFunc,
	"startswith":      textTest(strings.HasPrefix),
	"strcontains":     textTest(strings.Contains),
	"strrev":          stdlib.ReverseFunc,
	"substr":          stdlib.SubstrFunc,
	"sum":             sum,
	"timeadd":         stdlib.TimeAddFunc,
	"title":           stdlib.TitleFunc,
	"transpose":       transpose,
	"trim":            stdlib.TrimFunc,
	"trimprefix":      stdlib.TrimPrefixFunc,
	"trimspace":       stdlib.TrimSpaceFunc,
	"trimsuffix":      stdlib.TrimSuffixFunc,
	"upper":           stdlib.UpperFunc,
	"urlencode":       ofText(infallible(url.QueryEscape)),
	"values":          stdlib.ValuesFunc,
	"yamlencode":      yaml.YAMLEncodeFunc,
	"zipmap":          stdlib.ZipmapFunc,
}

// define returns a function of fixed parameters. It gives an unknown value unless every
// argument is wholly known, and a panic in compute is an error of the call.
func define(result cty.Type, compute func(args []cty.Value) (cty.Value, error), params ...cty.Type) function.Function {
	spec := &function.Spec{Type: function.StaticReturnType(result)}
	for _, param := range params {
		spec.Params = append(spec.Params, function.Parameter{Type: param})
	}
	spec.Impl = func(args []cty.Value, _ cty.Type) (cty.Value, error) {
		if !cty.TupleVal(args).IsWhollyKnown() {
			return cty.UnknownVal(result), nil
		}
		return compute(args)
	}
	return function.New(spec)
}
