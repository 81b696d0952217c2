package run

import "strings"

// Option is an option of tofu or terraform.
type Option struct{ Name, Value string }

// ParseOption takes apart -name=value and --name=value. Any other argument has no name.
func ParseOption(arg string) Option {
	if !strings.HasPrefix(arg, "-") {
		return Option{}
	}
	name, value, _ := strings.Cut(strings.TrimLeft(arg, "-"), "=")
	return Option{Name: name, Value: value}
}

// VariableOptions returns the -var and -var-file options among a plan's arguments, in order.
// The value of each may follow "=", or be the next argument.
func VariableOptions(args []string) []Option {
	var options []Option
	for i, arg := range args {
		option := ParseOption(arg)
		if option.Name != "var" && option.Name != "var-file" {
			continue
		}
		if !strings.Contains(arg, "=") && i+1 < len(args) {
			option.Value = args[i+1]
		}
		options = append(options, option)
	}
	return options
}

func variableArguments(args []string) []string {
	var spelled []string
	for _, option := range VariableOptions(args) {
		spelled = append(spelled, "-"+option.Name+"="+option.Value)
	}
	return spelled
}
