#pragma once

#include "engine/io/text/FileError.h"

#include <cstdint>
#include <optional>

namespace tracklens {

/// A TOML value with its place in the file. The accessors throw Error, naming that place.
struct TomlValue {
    enum class Kind : std::uint8_t { Bool, Number, Text, Array, Table, Date };

    Kind kind = Kind::Table;
    std::string key; ///< an array's elements have that of the array
    std::string origin;
    std::size_t line = 1;
    double number = 0; ///< 0 or 1 for a Bool
    std::string text;
    std::vector<TomlValue> children; ///< a table's are in the order of the file

    const TomlValue* find(std::string_view childKey) const;
    const TomlValue& at(std::string_view childKey) const;
    /// Throws unless this is a table with no other keys.
    void allowOnly(const std::vector<std::string>& keys) const;

    bool asBool() const;
    const std::string& asText() const;
    double asNumber(double min, double max) const;
    std::int64_t asInteger(std::int64_t min, std::int64_t max) const;
    const std::vector<TomlValue>& asArray() const;

    template <class... Parts>
    [[noreturn]] void fail(const Parts&... cause) const {
        failAt(origin, line, cause...);
    }
};

/// Parses strict TOML 1.0 whose `version` key must be `version`, or lie between `oldest` and that.
TomlValue parseVersionedToml(const std::string& text, const std::string& origin, int version,
                             std::optional<int> oldest = {});

/// In quotes and escaped.
std::string tomlString(std::string_view text);

} // namespace tracklens
