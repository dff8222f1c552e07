#pragma once

#include "engine/model/Error.h"

#include <cstddef>
#include <functional>
#include <memory>

namespace tracklens {

/// The GPU is missing, unusable or out of memory.
class DeviceFailure : public Error {
public:
    using Error::Error;
};

/// The memory that a back end's steps work in.
class Memory {
public:
    using Block = std::unique_ptr<void, std::function<void(void*)>>;

    virtual ~Memory() = default;

    /// Zeroed, and aligned to a cache line. Throws std::bad_alloc or DeviceFailure.
    virtual Block allocate(std::size_t bytes) = 0;
    virtual void write(void* target, const void* host, std::size_t bytes) = 0;
    /// The same bytes where the host can read them, until the next call or run.
    virtual const void* read(const void* source, std::size_t bytes) = 0;
    virtual std::size_t freeBytes() const = 0;
};

} // namespace tracklens
