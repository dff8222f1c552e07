#pragma once

#include "engine/io/text/Table.h"

namespace tracklens {

/// Reads a table's particle ids, from one column or from the five into which newer versions of ACTS split it.
class ParticleIds {
public:
    static inline const Names names{"particle_id", "particle_id_pv"};

    static std::optional<ParticleIds> find(const Table& table);
    static ParticleIds require(const Table& table);

    /// Written as −1 or left empty. Whether 0 also means this is for linkTruth() to tell.
    static constexpr std::uint64_t none = ~std::uint64_t{0};
    /// Of a hit that the truth does not speak of.
    static constexpr std::uint64_t unlisted = none - 1;

    /// Of two particles that share a hit with equal weight, the lower gets it. 0 and `none` come last.
    static std::uint64_t precedence(std::uint64_t id) { return id == none ? none : id == 0 ? none - 1 : id - 1; }

    /// Five parts are packed into 12, 12, 16, 8 and 16 bits; if one is too wide, the low 52 bits are a hash of all.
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
