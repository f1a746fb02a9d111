// Go's TLS with its defaults, as a peer that echoes.
//
//	peer server ADDRESS CHAIN KEY [CLIENT_CAS]
//	peer client ADDRESS NAME CA
package main

import (
	"crypto/tls"
	"crypto/x509"
	"io"
	"log"
	"os"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func pool(file string) *x509.CertPool {
	all := x509.NewCertPool()
	all.AppendCertsFromPEM(must(os.ReadFile(file)))
	return all
}

func main() {
	role, address, rest := os.Args[1], os.Args[2], os.Args[3:]
	config := &tls.Config{NextProtos: []string{"mqtt"}}
	if role == "client" {
		config.ServerName, config.RootCAs = rest[0], pool(rest[1])
		connection := must(tls.Dial("tcp", address, config))
		must(io.Copy(connection, connection))
		return
	}
	config.Certificates = []tls.Certificate{must(tls.LoadX509KeyPair(rest[0], rest[1]))}
	if len(rest) > 2 {
		config.ClientAuth, config.ClientCAs = tls.RequireAndVerifyClientCert, pool(rest[2])
	}
	listener := must(tls.Listen("tcp", address, config))
	for {
		connection := must(listener.Accept())
		go func() {
			// A refusal is the client's to report.
			_, _ = io.Copy(connection, connection)
			connection.Close()
		}()
	}
}
