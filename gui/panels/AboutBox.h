#pragma once

namespace tracklens {

class MainWindow;

/// The version, and the CUDA and OpenGL that were found, with the reason if one cannot be used.
void showAboutBox(MainWindow& window);

} // namespace tracklens
