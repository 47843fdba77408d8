// An agent on the official Go SDK, with 1.0 on three bindings. "book" asks for input, "work" runs until it
// is cancelled, and anything else is echoed.
package main

import (
	"context"
	"fmt"
	"io"
	"iter"
	"log"
	"net"
	"net/http"
	"os"
	"strings"

	"github.com/a2aproject/a2a-go/v2/a2a"
	a2agrpc "github.com/a2aproject/a2a-go/v2/a2agrpc/v1"
	"github.com/a2aproject/a2a-go/v2/a2asrv"
	"github.com/a2aproject/a2a-go/v2/a2asrv/push"
	"github.com/a2aproject/a2a-go/v2/a2asrv/taskstore"
	"google.golang.org/grpc"
)

type skills struct{}

func (skills) Execute(ctx context.Context, turn *a2asrv.ExecutorContext) iter.Seq2[a2a.Event, error] {
	return func(yield func(a2a.Event, error) bool) {
		enter := func(state a2a.TaskState, message *a2a.Message) bool {
			return yield(a2a.NewStatusUpdateEvent(turn, state, message), nil)
		}
		text := ""
		for _, part := range turn.Message.Parts {
			text += part.Text()
		}
		isNew := turn.StoredTask == nil
		if isNew && !yield(a2a.NewSubmittedTask(turn, turn.Message), nil) || !enter(a2a.TaskStateWorking, nil) {
			return
		}
		switch {
		case isNew && strings.HasPrefix(text, "book"):
			enter(a2a.TaskStateInputRequired, a2a.NewMessageForTask(a2a.MessageRoleAgent, turn, a2a.NewTextPart("For how many?")))
		case isNew && strings.HasPrefix(text, "work"):
			<-ctx.Done()
		case yield(a2a.NewArtifactEvent(turn, a2a.NewTextPart("You said: "+text)), nil):
			enter(a2a.TaskStateCompleted, nil)
		}
	}
}

func (skills) Cancel(_ context.Context, turn *a2asrv.ExecutorContext) iter.Seq2[a2a.Event, error] {
	return func(yield func(a2a.Event, error) bool) {
		yield(a2a.NewStatusUpdateEvent(turn, a2a.TaskStateCanceled, nil), nil)
	}
}

func listen() net.Listener {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	return listener
}

func main() {
	web, rpc := listen(), listen()
	origin := "http://" + web.Addr().String()
	card := &a2a.AgentCard{
		Name:        "Go agent",
		Description: "Echoes, asks for input, or works until it is cancelled.",
		Version:     "1.0.0",
		SupportedInterfaces: []*a2a.AgentInterface{
			a2a.NewAgentInterface(origin+"/jsonrpc", a2a.TransportProtocolJSONRPC),
			a2a.NewAgentInterface(origin+"/rest", a2a.TransportProtocolHTTPJSON),
			a2a.NewAgentInterface(rpc.Addr().String(), a2a.TransportProtocolGRPC),
		},
		DefaultInputModes:  []string{"text/plain"},
		DefaultOutputModes: []string{"text/plain"},
		Capabilities:       a2a.AgentCapabilities{Streaming: true, PushNotifications: true},
		Skills:             []a2a.AgentSkill{{ID: "echo", Name: "Echo", Description: "Repeats the message.", Tags: []string{"echo"}}},
	}
	// The store lists tasks only for a named user, and the sender calls loopback only when told that it may.
	everyone := func(context.Context) (string, error) { return "everyone", nil }
	handler := a2asrv.NewHandler(
		skills{},
		a2asrv.WithCapabilityChecks(&card.Capabilities),
		a2asrv.WithTaskStore(taskstore.NewInMemory(&taskstore.InMemoryStoreConfig{Authenticator: everyone})),
		a2asrv.WithPushNotifications(push.NewInMemoryStore(), push.NewHTTPPushSender(&push.HTTPSenderConfig{AllowPrivateNetworks: true})),
	)

	routes := http.NewServeMux()
	routes.Handle(a2asrv.WellKnownAgentCardPath, a2asrv.NewStaticAgentCardHandler(card))
	routes.Handle("/jsonrpc", a2asrv.NewJSONRPCHandler(handler))
	routes.Handle("/rest/", http.StripPrefix("/rest", a2asrv.NewRESTHandler(handler)))
	server := grpc.NewServer()
	a2agrpc.NewHandler(handler).RegisterWith(server)
	go http.Serve(web, routes)
	go server.Serve(rpc)

	// It serves until standard input closes, so that it never outlives a killed test run.
	fmt.Println(origin)
	io.Copy(io.Discard, os.Stdin)
}
