#pragma once

#include "engine/model/Event.h"
#include "engine/model/Result.h"

#include <filesystem>

namespace tracklens {

/// The tracks of `minQuality` or better. One without a fit has empty fields in place of the fit's numbers.
std::string formatTracksCsv(const Event& event, const Result& result, Quality minQuality = Quality::Bad);
/// One row for each row of formatTracksCsv(), from a result that has seeds. An invalid seed has empty fields.
std::string formatSeedsCsv(const Event& event, const Result& result, Quality minQuality = Quality::Bad);
std::string formatVerticesCsv(const Result& result);
std::string formatCountersJson(const Counters& counters);

/// Writes NAME-tracks.csv and NAME-vertices.csv into `folder`.
void writeResult(const std::filesystem::path& folder, const Event& event, const Result& result,
                 Quality minQuality = Quality::Bad);

} // namespace tracklens
