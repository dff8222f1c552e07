#pragma once

#include "engine/model/Portable.h"
#include "engine/model/Vector3.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tracklens {

struct Rgba {
    std::uint8_t red = 0;
    std::uint8_t green = 0;
    std::uint8_t blue = 0;
    std::uint8_t alpha = 255;

    static constexpr Rgba fromHex(std::uint32_t rgb) {
        return {static_cast<std::uint8_t>(rgb >> 16), static_cast<std::uint8_t>(rgb >> 8),
                static_cast<std::uint8_t>(rgb)};
    }
    constexpr std::uint32_t hex() const { return red << 16 | green << 8 | blue; }
    constexpr Rgba withOpacity(double opacity) const {
        return {red, green, blue, static_cast<std::uint8_t>(255 * opacity)};
    }
    bool operator==(const Rgba&) const = default;
};

enum class ObjectKind : std::uint8_t { None, Hit, Cell, Link, Track, Vertex, Particle, Module };

/// As in session files and exports, by ObjectKind.
inline constexpr std::array<std::string_view, 8> objectKindNames{"none",  "hit",    "cell",     "link",
                                                                 "track", "vertex", "particle", "module"};

/// An element of one of a snapshot's arrays.
struct ObjectRef {
    ObjectKind kind = ObjectKind::None;
    Index index = noIndex;

    explicit operator bool() const { return kind != ObjectKind::None; }
    auto operator<=>(const ObjectRef&) const = default;
};

enum class ViewKind : std::uint8_t { Space, RPhi, RZ, BeamLine };

inline constexpr std::array allViews{ViewKind::Space, ViewKind::RPhi, ViewKind::RZ, ViewKind::BeamLine};
/// As on the command line and in session files, by ViewKind.
inline constexpr std::array<std::string_view, allViews.size()> viewNames{"3d", "rphi", "rz", "beam"};

/// The bit of an enumerator in a set of them.
template <class Enum>
constexpr unsigned bit(Enum value) {
    return 1U << static_cast<unsigned>(value);
}

/// The views that show the detector's frame.
inline constexpr unsigned spatialViews = bit(ViewKind::Space) | bit(ViewKind::RPhi) | bit(ViewKind::RZ);
inline constexpr unsigned everyView = spatialViews | bit(ViewKind::BeamLine);

/// Its value is the number of corners.
enum class Shape : std::uint8_t { Points = 1, Lines = 2, Triangles = 3 };

/// Points, line segments or triangles that are drawn together, in cm in the detector's frame.
struct Collection {
    std::string name;
    Shape shape = Shape::Lines;
    float size = 1;                ///< of a point or a line, in pixels at display scale 1
    unsigned views = spatialViews; ///< bits of ViewKind
    bool solid = false;            ///< hides what lies behind it; otherwise later collections cover earlier ones
    bool crowded = false;          ///< is drawn more lightly in a small picture, where it would fill all space
    bool lit = false;              ///< triangles are shaded by the lights, and points look like balls
    bool fades = false;            ///< in 3D, its far parts fade into the background
    std::vector<Vector3> corners = {};
    std::vector<Rgba> colours = {};      ///< one for each primitive
    std::vector<ObjectRef> objects = {}; ///< one for each primitive: what a click on it selects
    /// If given, one for each primitive: it is cut away while this point lies on the camera's side of the beam.
    /// What is left is a backdrop, and hides nothing else.
    std::vector<Vector3> centres = {};

    Collection emptyCopy() const { return {name, shape, size, views, solid, crowded, lit, fades}; }
    std::size_t count() const { return colours.size(); }
    std::size_t cornersEach() const { return static_cast<std::size_t>(shape); }

    /// `lineWidthScale` is 1 for a large picture, and less for a small one.
    float sizeAt(float lineWidthScale) const {
        const float least = std::min(size, shape == Shape::Points ? 3.F : 1.F);
        const float scale = crowded ? lineWidthScale : std::sqrt(lineWidthScale);
        return views == bit(ViewKind::BeamLine) ? size : std::max(least, size * scale);
    }
    float opacityAt(float lineWidthScale) const {
        return crowded && (shape != Shape::Lines || size <= 1) ? lineWidthScale : 1;
    }

    /// Adds one primitive, of as many corners as the shape has.
    void add(std::initializer_list<Vector3> points, Rgba colour, ObjectRef object = {}) {
        for (const Vector3& point : points)
            corners.push_back(point);
        colours.push_back(colour);
        objects.push_back(object);
    }
};

/// Text beside a point. Where labels would overlap, the earlier one gets the place.
struct Label {
    Vector3 position;
    std::string text;
    Rgba colour;
    unsigned views = spatialViews;
    bool isRank = false; ///< of a vertex: drawn in a disc, with a line to the point
};

/// How a legend shows a colour.
enum class Glyph : std::uint8_t { Line, Dashes, Dot, Cell, Rank };

struct Legend {
    struct Entry {
        std::string text;
        Rgba colour;
        Glyph glyph = Glyph::Line;
        std::optional<Rgba> second = {}; ///< another shade of the same meaning
    };
    std::string title;
    std::vector<Entry> entries = {};
    bool continuous = false; ///< the entries are evenly spaced stops of a ramp
    unsigned views = ~0U;
};

/// A picture as plain data. Scenes share the collections that did not change.
struct Scene {
    std::vector<std::shared_ptr<const Collection>> collections;
    std::vector<Label> labels;
    std::vector<Legend> legends;
    std::vector<std::string> notes; ///< such as that fewer objects are drawn than were asked for
    std::string omissions;          ///< what the options leave out of the event; empty if nothing

    /// Adds to the legend of this title, which is made if there is none. The untitled one names kinds of object.
    void addToLegend(const std::string& title, Legend::Entry entry);
    /// Leaves out an empty collection.
    void add(Collection collection);
    /// How many different objects of a kind a view shows.
    std::size_t countObjects(ObjectKind kind, ViewKind view = ViewKind::Space) const;
    const Collection* find(std::string_view name) const;
};

/// With a comma between thousands, whatever the locale.
std::string groupedDigits(std::uint64_t number);
/// To three significant digits, without trailing zeros.
std::string shortNumber(double number);

} // namespace tracklens
