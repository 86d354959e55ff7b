// Caches what each constant of one pool was converted to.
#pragma once

#include "formats/jfr/wire/pools.h"
#include "libconvert/model/id_cache.h"

namespace profconv::jfr {

template <class Result>
class PoolCache {
 public:
  // `convert` gets the key's value, or an empty `Value` if the pool lacks it. Use one cache for one
  // type only.
  template <class Convert>
  Result get(const Pools& pools, const Type& type, uint64_t key, Convert convert) {
    const Pool& pool = pools.of(type);
    const uint32_t position = pool.find(key);
    if (position == Pool::absent) return convert(Value());
    return results_.get(position,
                        [&] { return convert(Value(pools, type, pool.value_at(position))); });
  }

  // A hint that `get` is coming for these keys. Gives the values that it will have to convert.
  //
  // Each step from a key to its bytes is a cache miss, so each is taken for all keys at once.
  std::vector<Value> prefetch(const Pools& pools, const Type& type,
                              std::span<const uint64_t> keys) {
    const Pool& pool = pools.of(type);
    std::vector<uint32_t> positions = pool.find_all(keys);
    for (const uint32_t position : positions) results_.prefetch(position);
    std::erase_if(positions, [&](uint32_t position) { return results_.has(position); });
    return pools.prefetch_values(type, positions);
  }

 private:
  IdCache<uint32_t, Result> results_;
};

}  // namespace profconv::jfr
