package kerberos

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jcmturner/gokrb5/v8/credentials"
	"github.com/jcmturner/gokrb5/v8/iana/etypeID"
	"github.com/jcmturner/gokrb5/v8/iana/nametype"
	"github.com/jcmturner/gokrb5/v8/messages"
	"github.com/jcmturner/gokrb5/v8/types"
)

// authenticationFilter treats cookies as Hadoop's AuthenticationFilter does, and takes any ticket.
type authenticationFilter struct {
	cookie string
	seen   []string
}

func (f *authenticationFilter) RoundTrip(request *http.Request) (*http.Response, error) {
	reply := httptest.NewRecorder()
	switch {
	case strings.HasPrefix(request.Header.Get("Authorization"), "Negotiate "):
		f.seen = append(f.seen, "ticket")
		reply.Header().Add("Set-Cookie", f.cookie+"; Path=/; HttpOnly")
		reply.Header().Add("Set-Cookie", "JSESSIONID=1; Path=/")
	case request.Header.Get("Cookie") == f.cookie:
		f.seen = append(f.seen, "cookie")
	default:
		f.seen = append(f.seen, "refused")
		reply.Header().Add("Set-Cookie", "hadoop.auth=; Path=/; HttpOnly")
		reply.WriteHeader(http.StatusUnauthorized)
	}
	return reply.Result(), nil
}

func TestTheCookieStandsInForTheTicketUntilItExpires(t *testing.T) {
	filter := &authenticationFilter{}
	// With a ticket in hand, the transport needs no KDC.
	transport := &Transport{next: filter, turn: make(chan struct{}, 1), ticket: &ticket{
		holder: credentials.New("exporter", "EXAMPLE.COM"),
		service: grant{
			ticket: messages.Ticket{SName: types.NewPrincipalName(nametype.KRB_NT_SRV_HST, "HTTP/rm")},
			key:    types.EncryptionKey{KeyType: etypeID.AES128_CTS_HMAC_SHA1_96, KeyValue: make([]byte, 16)},
		},
		obtained: time.Now(),
	}}
	for _, expiry := range []string{"1", "1", "1", "2", "2"} {
		filter.cookie = `hadoop.auth="u=exporter&t=kerberos&e=` + expiry + `&s=c2lnbg=="`
		response, err := transport.RoundTrip(httptest.NewRequest(http.MethodGet, "/jmx", nil))
		if err != nil {
			t.Fatal(err)
		}
		response.Body.Close()
	}
	want := []string{"ticket", "cookie", "cookie", "refused", "ticket", "cookie"}
	if !slices.Equal(filter.seen, want) {
		t.Errorf("the server saw %v, want %v", filter.seen, want)
	}
}
