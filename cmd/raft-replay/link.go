package main

import (
	"cmp"
	"fmt"
	"net/url"
	"os"

	"github.com/spf13/cobra"

	"github.com/raft-playground/raft-playground/sim/script"
)

func init() { register(newLinkCommand) }

// baseVariable is the environment variable that gives --base its default.
const baseVariable = "RAFT_PLAYGROUND_URL"

func baseFlag(cmd *cobra.Command, base *string) {
	cmd.Flags().StringVar(base, "base", cmp.Or(os.Getenv(baseVariable), "http://"+defaultAddress+"/"),
		"the `URL` of the playground that links point at; $"+baseVariable+" sets it too")
}

func checkBase(base string) error {
	if u, err := url.Parse(base); err != nil || (u.Host == "" || u.Scheme == "") && u.Scheme != "file" {
		return fmt.Errorf("--base or $%s is %q, expected the page's whole address, such as https://example.org/raft/", baseVariable, base)
	}
	return nil
}

func newLinkCommand() *cobra.Command {
	var (
		in    input
		at    moment
		base  string
		exact bool
	)
	cmd := &cobra.Command{
		Use:     "link TRACE",
		GroupID: traceGroup,
		Short:   "Print a link that opens a trace in the playground",
		Long: `Print a link that opens a trace in the playground. The whole run is in the
link, so nothing is uploaded. It opens at the most serious violation, or at the
end if there is none.

For a run of the simulator, the link contains the script that reproduces it (its
recipe), and also the events if there are few. For any other trace, the link
contains the events, up to 32,000 characters.`,
		Example: `  raft-replay link run.msgpack
  raft-replay link run.msgpack --at 120 --base https://example.org/raft/`,
		Args: in.arguments(),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := checkBase(base); err != nil {
				return err
			}
			run, err := in.open(args)
			if err != nil {
				return err
			}
			n, err := at.in(run)
			if err != nil {
				return err
			}
			link, err := script.Link(run.Trace, base, run.PositionAfter(n), exact)
			if err != nil {
				return err
			}
			printBroken(cmd.ErrOrStderr(), run.Header)
			_, err = fmt.Fprintln(cmd.OutOrStdout(), link)
			return err
		},
	}
	in.flags(cmd)
	at.flag(cmd, "open the run after event `N`")
	baseFlag(cmd, &base)
	cmd.Flags().BoolVar(&exact, "exact", false, "include the events, so that the link needs no simulator")
	return cmd
}
