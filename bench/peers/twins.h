// A twin is one of our cases, run through an adapter on the same input.
#pragma once

#include "bench/peers/adapter.h"
#include "bench/peers/peers.h"

// False if the adapter has nothing for the case.
bool twin_find(const peer_adapter *adapter, const bench_case *ours, peer_case *found);
