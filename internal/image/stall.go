package image

import (
	"context"
	"errors"
	"io"
	"net/http"
	"time"
)

// errStalled is not a net.Error, so the library does not retry it.
var errStalled = errors.New("the connection stalled")

// stallGuard ends a request that makes no progress. A deadline for the whole request would
// also end the healthy download of a large catalog.
type stallGuard struct {
	next     http.RoundTripper
	patience time.Duration
}

func (g stallGuard) RoundTrip(request *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithCancelCause(request.Context())
	body := &guardedBody{ctx: ctx, cancel: cancel, patience: g.patience}
	body.timer = time.AfterFunc(g.patience, func() { cancel(errStalled) })
	response, err := g.next.RoundTrip(request.WithContext(ctx))
	if err = body.disarm(err); err != nil {
		cancel(nil)
		return nil, err
	}
	body.source, response.Body = response.Body, body
	return response, nil
}

type guardedBody struct {
	source   io.ReadCloser
	ctx      context.Context
	cancel   context.CancelCauseFunc
	timer    *time.Timer
	patience time.Duration
}

// Read runs the timer only while it waits, so that a slow disk is not blamed on the registry.
func (b *guardedBody) Read(p []byte) (int, error) {
	b.timer.Reset(b.patience)
	n, err := b.source.Read(p)
	return n, b.disarm(err)
}

func (b *guardedBody) disarm(err error) error {
	b.timer.Stop()
	if err != nil && errors.Is(context.Cause(b.ctx), errStalled) {
		return errStalled
	}
	return err
}

func (b *guardedBody) Close() error {
	defer b.cancel(nil)
	return b.source.Close()
}
