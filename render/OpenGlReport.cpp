#include "render/OpenGlReport.h"

#include "engine/model/Error.h"
#include "render/Rasterizer.h"

#include <vtk_glad.h>

#include <cstdlib>

namespace tracklens {
namespace {

/// Empty without a current context.
std::string openGlText(GLenum name) {
    const GLubyte* text = glGetString ? glGetString(name) : nullptr;
    return text ? reinterpret_cast<const char*>(text) : "";
}

} // namespace

OpenGlReport examineOpenGl() {
    try {
        const Rasterizer rasterizer;
        return {true, rasterizer.device() + ", version " + openGlText(GL_VERSION) +
                          (rasterizer.isSoftware() ? ", in software" : "")};
    } catch (const Error& error) {
        return {false, error.what()};
    }
}

std::string whatOpenGlIsOffered() {
    if (const std::string version = openGlText(GL_VERSION); !version.empty())
        return openGlText(GL_RENDERER) + " offers only version " + version;
    const char* display = std::getenv("DISPLAY");
    return display && *display ? std::string("no such context could be made through GLX on ") + display + ", or EGL"
                               : "there is no X display for GLX, and no such context could be made through EGL";
}

} // namespace tracklens
