package plugin

import "time"

// SetTimeout shortens the deadline once the slow start is over.
func SetTimeout(p *Provider, timeout time.Duration) { p.process.timeout = timeout }

// Exited reports whether the provider's process has ended.
func Exited(p *Provider) bool { return p.process.client.Exited() }
