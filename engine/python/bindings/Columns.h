#pragma once

#include "engine/analysis/tables/DataTable.h"

#include <nanobind/ndarray.h>

namespace tracklens::python {

/// A NumPy array that owns these values.
template <class Value>
nanobind::object arrayOf(std::vector<Value> values) {
    values.reserve(1); // NumPy takes a null pointer as a request to allocate
    auto* kept = new std::vector<Value>(std::move(values));
    const nanobind::capsule owner(kept, [](void* own) noexcept { delete static_cast<std::vector<Value>*>(own); });
    return nanobind::ndarray<nanobind::numpy, Value, nanobind::ndim<1>>(kept->data(), {kept->size()}, owner).cast();
}

/// The rows that pass, by key: each column an array and the name of its dtype, as which the array is to be viewed.
/// docs/python.md tells what stands for an empty cell; in a column of particle ids it is `noParticle`.
nanobind::dict columnsOf(const DataTable& table, const std::vector<char>& passes, std::uint64_t noParticle);

} // namespace tracklens::python
