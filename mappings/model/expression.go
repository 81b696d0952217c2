package model

type (
	// Reference is an attribute of another resource.
	Reference struct {
		To        Address
		Attribute string
	}

	// Variable is a sensitive input variable of type string. The emitter
	// declares each one that it meets.
	Variable struct {
		Name        string
		Description string
		// Secret is the live value, if known. It is never serialised with the model.
		Secret string
		// StandIn is a plainly fake default, for a required value that the API withholds.
		StandIn string
		// Nonsensitive unmarks the value where the provider's schema does not
		// mark the attribute: Terraform would plan an update for the mark alone.
		Nonsensitive bool
	}

	// File is a long body kept in a file of its own.
	File struct {
		// Path is relative to the configuration, with forward slashes.
		Path string
		// Content is not serialised with the model. Empty content means that the
		// file on disk stays as it is.
		Content string
		// AsPath says that the attribute takes the file's path, and not its text. The content may then be any bytes.
		AsPath bool
	}

	// Template joins its parts into one string.
	Template []Value

	// Call is a call of one of Terraform's functions.
	Call struct {
		Function  string
		Arguments List
	}

	// Blocks is a run of nested blocks of one type. Each element is an Object.
	Blocks []Value

	// Code is an expression in HCL's native syntax, written as it stands. It is
	// for text that this program composes, never for text from a platform.
	Code string

	// Keyword is Code that Terraform reads without evaluating it: an address, a
	// type or a provider. JSON syntax writes it without interpolation marks.
	Keyword string
)

func (Reference) isValue() {}
func (Variable) isValue()  {}
func (File) isValue()      {}
func (Template) isValue()  {}
func (Call) isValue()      {}
func (Blocks) isValue()    {}
func (Code) isValue()      {}
func (Keyword) isValue()   {}

// Join returns the simplest value that is the parts put end to end.
func Join(parts ...Value) Value {
	var joined Template
	for _, part := range parts {
		pieces, nested := part.(Template)
		if !nested {
			pieces = Template{part}
		}
		for _, piece := range pieces {
			joined = joined.with(piece)
		}
	}
	switch len(joined) {
	case 0:
		return String("")
	case 1:
		return joined[0]
	}
	return joined
}

func (t Template) with(piece Value) Template {
	text, literal := piece.(String)
	if literal && text == "" {
		return t
	}
	if last := len(t) - 1; literal && last >= 0 {
		if before, ok := t[last].(String); ok {
			t[last] = before + text
			return t
		}
	}
	return append(t, piece)
}
