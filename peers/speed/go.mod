// A module of its own, because it measures the fastest release of etcd's Raft, which is not the latest.
module github.com/raft-playground/raft-playground/peers/speed

go 1.26.0

require (
	github.com/raft-playground/raft-playground v0.0.0
	go.etcd.io/raft/v3 v3.6.0
)

require (
	github.com/gogo/protobuf v1.3.2 // indirect
	github.com/golang/protobuf v1.5.4 // indirect
	github.com/valyala/fastjson v1.6.10 // indirect
	github.com/vmihailenco/msgpack/v5 v5.4.1 // indirect
	github.com/vmihailenco/tagparser/v2 v2.0.0 // indirect
	golang.org/x/text v0.44.0 // indirect
	google.golang.org/protobuf v1.33.0 // indirect
)

replace github.com/raft-playground/raft-playground => ../../
