#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace tracklens {

enum class CmsswStyle : std::uint8_t {
    Flat,     ///< the producers until mid 2025
    Geometry, ///< since then: cuts by layer and by pair, in a `geometry` PSet
};

/// A run of releases whose producers take the same parameters, by the first of them. Later ones compare greater.
enum class CmsswRelease : std::uint8_t {
    From12p4, ///< the CUDA producers
    From13p0, ///< Phase1 in their names
    From13p2, ///< z0Cut, ptCut, phiCuts and doSplitting
    From14p0, ///< the alpaka producers, with cellZ0Cut and cellPtCut
    From15p0, ///< minYsizeB1 and minYsizeB2
    From15p1, ///< the geometry style, with minZ, maxZ and maxR
    From16p0, ///< minInner, maxInner and maxDR in their place; ptCuts; windows on the outer hit and on Δz
    From20p1, ///< skipsLayers and fishboneCuts
};

inline constexpr std::array cmsswReleases{CmsswRelease::From12p4, CmsswRelease::From13p0, CmsswRelease::From13p2,
                                          CmsswRelease::From14p0, CmsswRelease::From15p0, CmsswRelease::From15p1,
                                          CmsswRelease::From16p0, CmsswRelease::From20p1};

constexpr CmsswStyle styleOf(CmsswRelease release) {
    return release < CmsswRelease::From15p1 ? CmsswStyle::Flat : CmsswStyle::Geometry;
}

/// The release that is meant where only a style is given.
constexpr CmsswRelease releaseOf(CmsswStyle style) {
    return style == CmsswStyle::Flat ? CmsswRelease::From15p0 : CmsswRelease::From16p0;
}

/// Such as "14_0 to 14_2".
std::string cmsswReleaseText(CmsswRelease release);

/// From "14_0", "15.1", "CMSSW_15_0_4" or "latest"; "15" is the first series of 15. Throws Error, listing the known.
CmsswRelease findCmsswRelease(std::string_view name);

} // namespace tracklens
