package cli

import (
	"net"
	"net/http"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/protocol/observe"
	"github.com/mcpscript/mcpscript/internal/worker"
)

type observeFlags struct {
	log, metrics string
	listener     net.Listener // for the metrics
}

func addObserveFlags(cmd *cobra.Command) *observeFlags {
	o := &observeFlags{}
	cmd.Flags().StringVar(&o.log, "log", "", "write a line to stderr for each call, in this `format`: json")
	cmd.Flags().StringVar(&o.metrics, "metrics", "", "serve Prometheus metrics at this `address`; :9090 is on loopback")
	return o
}

func (o *observeFlags) open(cmd *cobra.Command) error {
	if cmd.Flags().Changed("log") && !strings.EqualFold(o.log, "json") {
		return usagef("--log %q: the one format is json; to keep whole messages in a file, use --trace", o.log)
	}
	if !cmd.Flags().Changed("metrics") {
		return nil
	}
	_, address, err := resolve("--metrics", o.metrics)
	if err == nil {
		o.listener, err = listenAt("--metrics", o.metrics, address)
	}
	return err
}

// observe returns scripts as they are, and nil Metrics, if no flag asks for more.
func (a *app) observe(o *observeFlags, scripts *worker.Supervisor) (backend.Backend, *observe.Metrics) {
	if o.log == "" && o.listener == nil {
		return scripts, nil
	}
	observed := &observe.Backend{Backend: scripts}
	if o.log != "" {
		observed.Log = a.stderr
	}
	if o.listener != nil {
		observed.Metrics = observe.NewMetrics(func() observe.Health {
			var own runtime.MemStats
			runtime.ReadMemStats(&own)
			usage := scripts.Usage()
			return observe.Health{Restarts: usage.Restarts, Reloads: usage.Reloads, WorkerMemory: usage.Memory, ServerMemory: int64(own.Sys - own.HeapReleased)}
		})
		routes := http.NewServeMux()
		routes.Handle("GET /metrics", observed.Metrics)
		routes.Handle("GET /{$}", http.RedirectHandler("/metrics", http.StatusFound))
		server := &http.Server{Handler: routes, ReadTimeout: limits.ServeStall, WriteTimeout: limits.ServeStall, IdleTimeout: limits.ServeIdle}
		go func() { a.say("metrics are no longer served: %v", server.Serve(o.listener)) }() // otherwise it ends with the process
		a.say("metrics are at http://%s/metrics", o.listener.Addr())
	}
	return observed, observed.Metrics
}
