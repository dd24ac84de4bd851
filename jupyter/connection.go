package jupyter

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"net"
	"os"
	"strconv"
)

// A connection is the file in which a client says where a kernel is to listen.
type connection struct {
	Transport     string `json:"transport"`
	IP            string `json:"ip"`
	ShellPort     int    `json:"shell_port"`
	ControlPort   int    `json:"control_port"`
	StdinPort     int    `json:"stdin_port"`
	IOPubPort     int    `json:"iopub_port"`
	HeartbeatPort int    `json:"hb_port"`
	Scheme        string `json:"signature_scheme"`
	// Key must be present. An empty one turns signing off.
	Key *string `json:"key"`
}

// The channels of a kernel, which index its listeners.
const (
	shellChannel = iota
	controlChannel
	stdinChannel
	iopubChannel
	heartbeatChannel
	channelCount
)

type listeners [channelCount]net.Listener

func readConnection(path string) (connection, error) {
	c := connection{Transport: "tcp", IP: "127.0.0.1", Scheme: "hmac-sha256"}
	text, err := os.ReadFile(path)
	if err != nil {
		return c, err
	}
	switch err := json.Unmarshal(text, &c); {
	case err != nil:
		return c, fmt.Errorf("%s is not a connection file: %w", path, err)
	case c.Key == nil:
		return c, fmt.Errorf("%s is not a connection file: it has no key", path)
	case c.Transport != "tcp" && c.Transport != "ipc":
		return c, fmt.Errorf("%s: transport %q is neither tcp nor ipc", path, c.Transport)
	case c.Scheme != "hmac-sha256" && *c.Key != "":
		return c, fmt.Errorf("%s: signature scheme %q is not hmac-sha256", path, c.Scheme)
	}
	return c, nil
}

func (c connection) listen(ctx context.Context) (all listeners, err error) {
	for i, port := range [channelCount]int{c.ShellPort, c.ControlPort, c.StdinPort, c.IOPubPort, c.HeartbeatPort} {
		if all[i], err = c.listenOn(ctx, port); err != nil {
			for _, opened := range all[:i] {
				_ = opened.Close()
			}
			return listeners{}, err
		}
	}
	return all, nil
}

func (c connection) listenOn(ctx context.Context, port int) (net.Listener, error) {
	var config net.ListenConfig
	if port <= 0 {
		return nil, fmt.Errorf("the connection file must give five ports; one is %d", port)
	}
	if c.Transport == "tcp" {
		host := c.IP
		if host == "*" { // ZeroMQ's name for every interface
			host = ""
		}
		return config.Listen(ctx, "tcp", net.JoinHostPort(host, strconv.Itoa(port)))
	}
	path := fmt.Sprintf("%s-%d", c.IP, port)
	// A restart reuses the path, where a kernel that was killed left its socket.
	if info, err := os.Lstat(path); err == nil && info.Mode().Type() == fs.ModeSocket {
		if err := os.Remove(path); err != nil {
			return nil, err
		}
	}
	return config.Listen(ctx, "unix", path)
}
