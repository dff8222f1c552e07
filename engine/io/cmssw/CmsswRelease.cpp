#include "engine/io/cmssw/CmsswRelease.h"

#include "engine/io/text/Strings.h"
#include "engine/model/Error.h"

#include <algorithm>

namespace tracklens {
namespace {

using enum CmsswRelease;

struct Series {
    std::string_view name;
    CmsswRelease release;
};

constexpr Series knownSeries[] = {{"12_4", From12p4}, {"12_5", From12p4}, {"12_6", From12p4}, {"13_0", From13p0},
                                  {"13_1", From13p0}, {"13_2", From13p2}, {"13_3", From13p2}, {"14_0", From14p0},
                                  {"14_1", From14p0}, {"14_2", From14p0}, {"15_0", From15p0}, {"15_1", From15p1},
                                  {"16_0", From16p0}, {"16_1", From16p0}, {"17_0", From16p0}, {"20_1", From20p1}};

} // namespace

std::string cmsswReleaseText(CmsswRelease release) {
    const auto run = std::ranges::equal_range(knownSeries, release, {}, &Series::release);
    return run.size() == 1 ? std::string(run.front().name) : concat(run.front().name, " to ", run.back().name);
}

CmsswRelease findCmsswRelease(std::string_view name) {
    std::string text = lowerCased(withoutPadding(name));
    if (text == "latest")
        return cmsswReleases.back();
    std::ranges::replace_if(text, [](char c) { return c == '.' || c == '-' || c == ' '; }, '_');
    for (const std::string_view prefix : {"cmssw", "_"}) {
        if (text.starts_with(prefix))
            text.erase(0, prefix.size());
    }
    if (text.size() == 4 && text[2] != '_' && text.ends_with('x'))
        text.insert(2, "_"); // 140X, as in a global tag
    if (text.ends_with('x'))
        text.pop_back();
    if (!text.ends_with('_'))
        text += '_';
    for (const Series& series : knownSeries) {
        const std::string start = concat(series.name, "_");
        if (text.starts_with(start) || start.starts_with(text))
            return series.release;
    }
    std::vector<std::string> known;
    known.reserve(cmsswReleases.size());
    for (const CmsswRelease release : cmsswReleases)
        known.push_back(cmsswReleaseText(release));
    throw Error(concat("unknown CMSSW release ", excerpt(name), "; the known ones are ", joined(known),
                       " (latest). docs/cmssw.md says what each declares"));
}

} // namespace tracklens
