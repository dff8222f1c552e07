#pragma once

#include "engine/simulation/GeneratorSettings.h"
#include "gui/model/AppState.h"

namespace tracklens::gui {

/// Writes a generated event to a temporary folder that lasts as long as the event. The conditions that its
/// provenance states go into conditions.toml. Throws Error.
Loaded withTemporaryFiles(std::shared_ptr<const Event> event, const GeneratorSettings& settings);

/// Copies the files of a temporary event into a new or empty folder, whole or not at all. Throws Error.
void copyTemporaryEvent(const std::filesystem::path& hits, const std::filesystem::path& folder);

/// Keeps a temporary event beside a session, and returns its folder. That is named after the event's content, so
/// that no other session's event is replaced. Throws Error.
std::filesystem::path keepEventBeside(const std::filesystem::path& hits, const std::filesystem::path& session);

} // namespace tracklens::gui
