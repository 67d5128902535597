package main

import (
	"slices"

	"github.com/valyala/fastjson"
	pb "go.etcd.io/raft/v3/raftpb"
	"google.golang.org/protobuf/proto"
)

// config is the membership from an index on. In this library it takes effect when its entry is applied.
type config struct {
	index   uint64
	members *pb.ConfState
}

func (n *node) adopt(members *pb.ConfState) {
	n.configs = append(n.configs, config{n.applied, members})
	showMembers(members)
}

func (n *node) members() *pb.ConfState { return n.membersAt(n.applied) }

func (n *node) membersAt(index uint64) *pb.ConfState {
	i := len(n.configs) - 1
	for n.configs[i].index > index {
		i--
	}
	return n.configs[i].members
}

func (n *node) isVoter() bool { return votes(n.id, n.members()) }

func votes(id uint64, members *pb.ConfState) bool {
	return slices.Contains(members.Voters, id) || slices.Contains(members.VotersOutgoing, id)
}

// admit makes a node a learner in a snapshot that is older than its membership, or
// it would refuse that. The entries that follow give it its true part.
func admit(id uint64, members *pb.ConfState) {
	if !votes(id, members) && !slices.Contains(members.Learners, id) {
		members.Learners = append(members.Learners, id)
	}
}

func membersIn(input *fastjson.Value) *pb.ConfState {
	ids := func(key string) (ids []uint64) {
		for _, id := range input.GetArray(key) {
			ids = append(ids, id.GetUint64())
		}
		return ids
	}
	return &pb.ConfState{Voters: ids("voters"), Learners: ids("learners")}
}

// changeTo lists the differences. For more than one, the library enters a joint configuration, and leaves it by itself.
func changeTo(target, current *pb.ConfState) *pb.ConfChangeV2 {
	change := new(pb.ConfChangeV2)
	add := func(kind pb.ConfChangeType, ids, except []uint64) {
		for _, id := range ids {
			if !slices.Contains(except, id) {
				change.Changes = append(change.Changes, &pb.ConfChangeSingle{Type: kind.Enum(), NodeId: new(id)})
			}
		}
	}
	add(pb.ConfChangeAddNode, target.Voters, current.Voters)
	add(pb.ConfChangeAddLearnerNode, target.Learners, current.Learners)
	add(pb.ConfChangeRemoveNode, slices.Concat(current.Voters, current.Learners), slices.Concat(target.Voters, target.Learners))
	return change
}

func changeIn(e *pb.Entry) *pb.ConfChangeV2 {
	change := new(pb.ConfChangeV2)
	check(proto.Unmarshal(e.Data, change))
	return change
}
