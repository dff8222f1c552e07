#pragma once

#include "engine/io/event/FileRole.h"
#include "engine/io/text/Header.h"

namespace tracklens {

/// What the --column options say: which title in a file stands for which of our names.
class ColumnNames {
public:
    /// Each text is a list of [hits:|truth:|particles:]NAME=TITLE. NAME may end in a unit, and "none" has the column
    /// ignored. Throws Error.
    explicit ColumnNames(const std::vector<std::string>& texts = {});

    /// Those that hold for a hits, a truth or a particles file.
    std::vector<Renaming> of(FileRole role) const;

private:
    std::vector<std::pair<FileRole, Renaming>> m_renamings;
};

} // namespace tracklens
