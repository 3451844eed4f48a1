#include "bench/peers/twins.h"

bool twin_find(const peer_adapter *adapter, const bench_case *ours, peer_case *found) {
    (void)adapter, (void)ours, (void)found;
    return false;
}
