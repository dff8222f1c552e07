#pragma once

#include "engine/io/text/Table.h"

namespace tracklens {

/// Reads a table's particle ids, from one column or from the five into which newer versions of ACTS split it.
class ParticleIds {
public:
    static inline const Names names{"particle_id", "particle_id_pv"};

    static std::optional<ParticleIds> find(const Table& table);
    static ParticleIds require(const Table& table);

    /// 0 for no particle, which may also be written as −1 or left empty.
    std::uint64_t read(const Table& table);

    /// Throws if the ids read so far were cut to the 15 digits that spreadsheets keep.
    void checkNotRounded(const Table& table) const;

private:
    std::vector<Column> m_columns;
    std::vector<std::uint64_t> m_roundIds; ///< the first few that end in zeros after 15 digits
    std::size_t m_firstRoundLine = 0;
    bool m_sawAllDigits = false;
};

} // namespace tracklens
