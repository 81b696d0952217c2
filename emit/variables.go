package emit

import (
	"maps"
	"slices"

	"github.com/import-infra/import-infra/mappings/model"
)

// Variables returns the variables that the values use, in order of name.
func Variables(values ...model.Value) []model.Variable {
	byName := map[string]model.Variable{}
	for variable := range model.Find[model.Variable](model.List(values)) {
		byName[variable.Name] = variable
	}
	var variables []model.Variable
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		variables = append(variables, byName[name])
	}
	return variables
}

// ConfigVariables returns the variables of everything that Terraform loads.
func ConfigVariables(config *model.Config) []model.Variable {
	values := []model.Value{config.Provider.Arguments}
	for _, resource := range config.Resources {
		values = append(values, resource.Attributes)
	}
	return Variables(values...)
}

// VariableBlocks declares variables.
func VariableBlocks(variables []model.Variable) []Block {
	blocks := make([]Block, len(variables))
	for i, variable := range variables {
		arguments := []Argument{
			{Name: "description", Value: model.String(variable.Description)},
			{Name: "type", Value: model.Keyword("string")},
			{Name: "sensitive", Value: model.Bool(true)},
		}
		blocks[i] = Block{Type: "variable", Labels: []string{variable.Name}}
		if variable.StandIn != "" {
			blocks[i].Comments = []string{"The API does not reveal this value. The default only stands in for it."}
			arguments = append(arguments, Argument{Name: "default", Value: model.String(variable.StandIn)})
		}
		blocks[i].Groups = [][]Argument{arguments}
	}
	return blocks
}
