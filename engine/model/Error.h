#pragma once

#include <stdexcept>

namespace tracklens {

/// A failure whose message is written for the user and names the cause.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Thrown by work that was asked to stop through its std::stop_token.
class Cancelled : public Error {
public:
    Cancelled() : Error("cancelled") {}
};

} // namespace tracklens
