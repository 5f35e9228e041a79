package builtin

import (
	"context"
	"errors"
	"testing"
)

type gaveUpWarden struct {
	noWarden
	ended <-chan struct{}
}

func (w *gaveUpWarden) GaveUp(ended <-chan struct{}) { w.ended = ended }

func TestComputeGivesUpWorkWhenItsCallStops(t *testing.T) {
	warden, release := &gaveUpWarden{}, make(chan struct{})
	ctx, cancel := context.WithCancel(WithWarden(t.Context(), warden))
	defer cancel()
	c, _ := Begin(ctx, &Script{}, nil, nil)
	if got, err := Compute(c, 1<<20, func() (int, error) { return 7, nil }); got != 7 || err != nil {
		t.Fatalf("got %d, %v", got, err)
	}
	_, err := Compute(c, 1<<20, func() (int, error) {
		cancel()
		<-release
		return 7, nil
	})
	if !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	close(release)
	<-warden.ended
}

func TestComputePanicsInItsCaller(t *testing.T) {
	c, _ := Begin(t.Context(), &Script{}, nil, nil)
	defer func() {
		if got := recover(); got != "broken" {
			t.Errorf("got %v", got)
		}
	}()
	_, _ = Compute(c, 1<<20, func() (int, error) { panic("broken") })
}
