#include "gui/model/UnsavedWork.h"

#include <QStringList>

namespace tracklens::gui {

WorkParts workParts(std::initializer_list<WorkPart> parts) {
    WorkParts set;
    for (const WorkPart part : parts)
        set.set(static_cast<std::size_t>(part));
    return set;
}

QString workText(WorkParts parts) {
    constexpr std::array<const char*, workPartCount> titles{"the cuts",  "the beam spot",       "the field",
                                                            "the masks", "the truth selection", "the baseline",
                                                            "the scan",  "the tuner's search"};
    QStringList names;
    for (std::size_t part = 0; part < workPartCount; ++part) {
        if (parts[part])
            names << titles[part];
    }
    if (names.size() < 2)
        return names.value(0);
    const QString last = names.takeLast();
    return names.join(", ") + " and " + last;
}

WorkParts UnsavedWork::parts() const {
    WorkParts unsaved;
    for (std::size_t part = 0; part < workPartCount; ++part)
        unsaved[part] = m_watches[part].isUnsaved();
    return unsaved;
}

void UnsavedWork::mark(WorkParts parts, bool isSaved) {
    for (std::size_t part = 0; part < workPartCount; ++part) {
        if (parts[part])
            m_watches[part].mark(isSaved);
    }
    emit changed();
}

} // namespace tracklens::gui
