#pragma once

#include <string>

namespace tracklens {

struct OpenGlReport {
    bool usable = false;
    std::string verdict; ///< the device and its version, or why the views cannot be drawn and what to do
};

/// Starts OpenGL as the views do.
OpenGlReport examineOpenGl();

/// After a start that failed: what this thread got in place of OpenGL 3.2.
std::string whatOpenGlIsOffered();

} // namespace tracklens
