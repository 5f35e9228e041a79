// Package e2e tests the built binary from outside. It has only tests.
package e2e
