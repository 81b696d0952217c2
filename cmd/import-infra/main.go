// Command import-infra turns live infrastructure into Terraform code.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/import-infra/import-infra/cmd"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the program at once
	os.Exit(cmd.Run(ctx, os.Args[1:], os.Environ(), os.Stdin, os.Stdout, os.Stderr))
}
