#pragma once

#include "gui/shell/Shell.h"
#include "gui/widgets/Theme.h"

namespace tracklens::gui {

enum class PlaybackFormat : std::uint8_t {
    Video,  ///< one Ogg Theora file
    Frames, ///< a new folder, with one PNG for each step
};

struct PlaybackExport {
    std::filesystem::path target;
    PlaybackFormat format = PlaybackFormat::Video;
    QSize size{1280, 720};
    double speed = 1;
    bool withMotion = true; ///< between the steps of a video
    std::shared_ptr<const Playback> playback = {};
    SceneOptions options = {};
    Camera direction = {}; ///< of the 3D view
    const Theme* theme = nullptr;
};

inline constexpr int videoFramesPerSecond = 15;

/// With the player's steps, and the look of its views.
PlaybackExport exportOf(Model& model);

/// Writes the target whole or not at all, from any thread. `stepsDone` is called after each step.
/// Throws Error or Cancelled.
void exportPlayback(const PlaybackExport& request, FrameRenderer& renderer, const std::stop_token& stop = {},
                    const std::function<void(int)>& stepsDone = {});

/// Asks what to write and where, and shows the progress.
void choosePlaybackExport(Model& model, Shell& shell);

} // namespace tracklens::gui
