#include "engine/io/ConditionsFile.h"

#include "engine/io/FieldFile.h"
#include "engine/io/OutputFile.h"
#include "engine/io/text/Toml.h"
#include "engine/io/text/Units.h"

#include <algorithm>

namespace tracklens {

namespace {

constexpr int conditionsFormatVersion = 1;

Vector3 readVector(const TomlValue& value, double limit) {
    if (value.asArray().size() != 3)
        value.fail(value.key, " needs three numbers: x, y and z");
    const auto at = [&](std::size_t axis) { return static_cast<float>(value.children[axis].asNumber(-limit, limit)); };
    return {at(0), at(1), at(2)};
}

std::optional<double> readUnit(const TomlValue* value) {
    if (!value)
        return std::nullopt;
    const std::optional<double> size = unitSize(value->asText(), Dimension::Length);
    if (!size)
        value->fail(value->key, " = ", excerpt(value->text), " is not one of um, mm, cm, m");
    return size;
}

Field readMap(const TomlValue& name, std::optional<double> cmPerUnit, InputFile file, std::vector<std::string>& notes) {
    if (file.member.empty())
        file.path = file.path.parent_path() / name.asText();
    else
        file.member = (std::filesystem::path(file.member).parent_path() / name.asText()).lexically_normal();
    try {
        return {{}, std::make_shared<FieldMap>(parseFieldMap(readText(file), file.displayName(), cmPerUnit, notes))};
    } catch (const Error& error) {
        name.fail(error.what());
    }
}

std::string vectorText(const Vector3& v) {
    return concat('[', exactText(v.x), ", ", exactText(v.y), ", ", exactText(v.z), ']');
}

std::string formatConditions(const StatedConditions& conditions) {
    std::string text = concat("# The conditions of the events in this folder. Options win over them.\nversion = ",
                              conditionsFormatVersion, '\n');
    if (const std::optional<Field>& field = conditions.field; field && field->map) {
        text += concat("field_map = ", tomlString(fieldMapFileName), '\n');
    } else if (conditions.fieldFollowsTruth && !field) {
        text += "field_t = \"truth\"\n";
    } else if (field) {
        const Vector3& b = field->constant;
        text += concat("field_t = ", b.x == 0 && b.y == 0 ? exactText(b.z) : vectorText(b), '\n');
    }
    if (conditions.beamSpot)
        text += concat("beam_spot_cm = ", vectorText(*conditions.beamSpot), '\n');
    for (const std::string_view unit : lengthUnits) {
        if (conditions.cmPerUnit == unitSize(unit, Dimension::Length))
            text += concat("units = ", tomlString(unit), '\n');
    }
    return text;
}

std::string formatFieldMap(const FieldMap& map) {
    const bool cartesian = map.grid.kind == FieldKind::Cartesian;
    std::string text = cartesian ? "x[cm] y[cm] z[cm] Bx[T] By[T] Bz[T]\n" : "r[cm] z[cm] Br[T] Bphi[T] Bz[T]\n";
    const FieldAxis* axes = map.grid.axes;
    const auto at = [&](std::size_t axis, std::size_t step) {
        return exactText(static_cast<float>(axes[axis].first + double{axes[axis].step} * static_cast<double>(step))) +
               ' ';
    };
    for (std::size_t point = 0; point < map.values.size(); ++point) {
        const std::size_t row = point / axes[2].count;
        const Vector3& b = map.values[point];
        text += concat(at(0, row / axes[1].count), cartesian ? at(1, row % axes[1].count) : "",
                       at(2, point % axes[2].count), exactText(b.x), ' ', exactText(b.y), ' ', exactText(b.z), '\n');
    }
    return text;
}

} // namespace

StatedConditions parseConditions(const std::string& text, const InputFile& file, std::vector<std::string>& notes) {
    const TomlValue root = parseVersionedToml(text, file.displayName(), conditionsFormatVersion);
    root.allowOnly({"version", "field_t", "field_map", "field_map_units", "beam_spot_cm", "units"});
    StatedConditions conditions;
    if (const TomlValue* field = root.find("field_t"); field && field->text == "truth") {
        conditions.fieldFollowsTruth = true;
    } else if (field) {
        conditions.field = field->kind == TomlValue::Kind::Array
                               ? Field{readVector(*field, limits::fieldTesla), nullptr}
                               : Field::alongZ(field->asNumber(-limits::fieldTesla, limits::fieldTesla));
    }
    const std::optional<double> mapUnit = readUnit(root.find("field_map_units"));
    if (const TomlValue* map = root.find("field_map")) {
        if (root.find("field_t"))
            map->fail("give field_t or field_map, not both");
        conditions.field = readMap(*map, mapUnit, file, notes);
    }
    if (const TomlValue* beamSpot = root.find("beam_spot_cm"))
        conditions.beamSpot = readVector(*beamSpot, 1000);
    conditions.cmPerUnit = readUnit(root.find("units"));
    return conditions;
}

StatedConditions loadConditions(const InputFile& file, std::vector<std::string>& notes) {
    return parseConditions(readText(file, limits::tomlBytes), file, notes);
}

void saveConditions(const std::filesystem::path& folder, const StatedConditions& conditions) {
    if (conditions.field && conditions.field->map)
        writeFileAtomically(folder / fieldMapFileName, formatFieldMap(*conditions.field->map));
    writeFileAtomically(folder / conditionsFileName, formatConditions(conditions));
}

bool describeTheSame(const StatedConditions& a, const StatedConditions& b) {
    return formatConditions(a) == formatConditions(b) &&
           (!a.field || !b.field || !a.field->map || !b.field->map || a.field->map->values == b.field->map->values);
}

} // namespace tracklens
