package providers

import (
	"context"

	"github.com/import-infra/import-infra/providers/internal/plugin"
)

type (
	// Plugin is a running Terraform provider, which can be asked to read and to plan, but not to apply.
	Plugin = plugin.Provider
	// PluginOptions say how to run a Plugin.
	PluginOptions = plugin.Options
	// PluginResource is one of a Plugin's resource types.
	PluginResource = plugin.Resource
	// PluginObject is an object that a Plugin has read.
	PluginObject = plugin.Object
	// UnknownArgument is the error for a provider's argument whose value is not known.
	UnknownArgument = plugin.UnknownError
)

// ErrPluginCrashed marks a call during which a Plugin's process ended, and did so again when it was repeated.
var ErrPluginCrashed = plugin.ErrCrashed

// StartPlugin runs a provider's executable, and reads its schemas. It ends on Close, or with ctx.
func StartPlugin(ctx context.Context, options PluginOptions) (*Plugin, error) {
	return plugin.Start(ctx, options)
}
