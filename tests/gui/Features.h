#pragma once

#include "gui/shell/MainWindow.h"

namespace tracklens::test {

/// The object of this type that a feature has added to the window. Throws if there is none.
template <class Type>
Type& featureOf(gui::MainWindow& window) {
    for (QObject* child : window.shell().children()) {
        if (auto* found = dynamic_cast<Type*>(child))
            return *found;
    }
    throw Error(std::string("the window has no ") + typeid(Type).name());
}

} // namespace tracklens::test
