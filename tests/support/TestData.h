#pragma once

#include <QTest>

#include <filesystem>

namespace tracklens::test {

/// A path inside the checkout, such as "resources/samples".
std::filesystem::path sourcePath(const std::filesystem::path& relative);

/// The bundled events: one without pile-up, and one with 50 collisions.
std::filesystem::path quietEvent();
std::filesystem::path busyEvent();

/// An input that once went wrong, in tests/fixtures/cases.
std::filesystem::path hardCase(const std::filesystem::path& name);

/// A path inside the folder of shared events: $TRACKLENS_SHARED, or "shared" beside the checkout.
std::filesystem::path sharedPath(const std::filesystem::path& relative);

} // namespace tracklens::test

/// Skips the test where the shared events are absent. In CI that is a failure if their folder exists.
#define REQUIRE_SHARED_DATA()                                                                                          \
    do {                                                                                                               \
        if (!std::filesystem::exists(tracklens::test::sharedPath("data"))) {                                           \
            if (qEnvironmentVariableIsSet("CI") && std::filesystem::exists(tracklens::test::sharedPath("")))           \
                QFAIL("the shared events are missing");                                                                \
            QSKIP("the shared events are not beside this checkout");                                                   \
        }                                                                                                              \
    } while (false)
