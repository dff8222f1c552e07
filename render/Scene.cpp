#include "render/Scene.h"

#include <algorithm>
#include <charconv>

namespace tracklens {

void Scene::add(Collection collection) {
    if (collection.count() > 0)
        collections.push_back(std::make_shared<const Collection>(std::move(collection)));
}

void Scene::addToLegend(const std::string& title, Legend::Entry entry) {
    auto legend = std::ranges::find(legends, title, &Legend::title);
    if (legend == legends.end())
        legend = legends.insert(legend, {title});
    legend->entries.push_back(std::move(entry));
}

std::size_t Scene::countObjects(ObjectKind kind, ViewKind view) const {
    std::vector<bool> seen;
    for (const auto& collection : collections) {
        if (!(collection->views & bit(view)))
            continue;
        for (const ObjectRef& object : collection->objects) {
            if (object.kind != kind || !object)
                continue;
            if (object.index >= seen.size())
                seen.resize(object.index + std::size_t{1});
            seen[object.index] = true;
        }
    }
    return std::count(seen.begin(), seen.end(), true);
}

const Collection* Scene::find(std::string_view name) const {
    const auto found = std::ranges::find(collections, name, &Collection::name);
    return found == collections.end() ? nullptr : found->get();
}

std::string groupedDigits(std::uint64_t number) {
    std::string text = std::to_string(number);
    for (auto at = static_cast<std::ptrdiff_t>(text.size()) - 3; at > 0; at -= 3)
        text.insert(text.begin() + at, ',');
    return text;
}

std::string shortNumber(double number) {
    std::array<char, 32> text{};
    return {text.data(), std::to_chars(text.begin(), text.end(), number, std::chars_format::general, 3).ptr};
}

} // namespace tracklens
