// Every file is saved through writeFileAtomically(). Each mishap here meets it in a process of its own.

#include "engine/io/OutputFile.h"
#include "engine/model/Error.h"
#include "tests/support/ScratchFolder.h"

#include <sched.h>
#include <sys/mount.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>

using namespace tracklens;
using namespace tracklens::test;
namespace fs = std::filesystem;

namespace {

const std::string earlier(5000, 'a');
const std::string later(1 << 20, 'b');
constexpr int notPossibleHere = 77;

pid_t startChild(const std::function<int()>& work) {
    const pid_t child = fork();
    if (child == 0) {
        try {
            _exit(work());
        } catch (...) {
            _exit(1);
        }
    }
    return child;
}

/// The exit status, or minus the signal.
int outcomeOf(pid_t child) {
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) != child)
        throw Error("cannot start a process");
    return WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status);
}

/// 0 if a save is refused with the file's name and this cause, and leaves the folder as it was.
int isRefused(const ScratchFolder& folder, int cause) {
    const std::string message = errorOf([&] { writeFileAtomically(folder.path("cuts.toml"), later); });
    const bool named = message.find("cuts.toml") != std::string::npos &&
                       message.find(std::generic_category().message(cause)) != std::string::npos;
    const auto files = std::distance(fs::directory_iterator(folder.path()), {});
    return !named ? 2 : folder.read("cuts.toml") != earlier ? 3 : files != 1 ? 4 : 0;
}

/// Puts a disk of 64 KiB over the folder, for this process alone.
bool mountSmallDisk(const fs::path& folder) {
    const std::string user = "0 " + std::to_string(getuid()) + " 1";
    const std::string group = "0 " + std::to_string(getgid()) + " 1";
    const auto put = [](const char* file, const std::string& text) {
        return !(std::ofstream(file) << text).flush().fail();
    };
    return unshare(CLONE_NEWUSER | CLONE_NEWNS) == 0 && put("/proc/self/setgroups", "deny") &&
           put("/proc/self/uid_map", user) && put("/proc/self/gid_map", group) &&
           mount("none", folder.c_str(), "tmpfs", 0, "size=64k") == 0;
}

void limitFileSize(void (*onSignal)(int)) {
    const rlimit size{later.size() / 2, later.size() / 2};
    setrlimit(RLIMIT_FSIZE, &size);
    std::signal(SIGXFSZ, onSignal);
}

} // namespace

class SavingTest : public QObject {
    Q_OBJECT

private slots:
    void aFullDiskLeavesTheEarlierFile() {
        const ScratchFolder folder;
        const int outcome = outcomeOf(startChild([&] {
            if (!mountSmallDisk(folder.path()))
                return notPossibleHere;
            folder.write("cuts.toml", earlier);
            return isRefused(folder, ENOSPC);
        }));
        if (outcome == notPossibleHere)
            QSKIP("this system lets no user mount a small disk; the next test makes a write fail half way too");
        QCOMPARE(outcome, 0);
    }

    void aLimitOnFileSizeLeavesTheEarlierFile() {
        const ScratchFolder folder;
        folder.write("cuts.toml", earlier);
        const pid_t child = startChild([&] {
            limitFileSize(SIG_IGN);
            return isRefused(folder, EFBIG);
        });
        QCOMPARE(outcomeOf(child), 0);
    }

    void aReadOnlyFolderLeavesTheEarlierFile() {
        const ScratchFolder folder;
        fs::permissions(folder.write("cuts.toml", earlier), fs::perms(0666));
        fs::permissions(folder.path(), fs::perms(0555));
        constexpr uid_t nobody = 65534; // root may write anywhere
        const int outcome = outcomeOf(startChild(
            [&] { return getuid() == 0 && setuid(nobody) != 0 ? notPossibleHere : isRefused(folder, EACCES); }));
        fs::permissions(folder.path(), fs::perms::owner_all);
        if (outcome == notPossibleHere)
            QSKIP("this process cannot stop being root");
        QCOMPARE(outcome, 0);
    }

    void aKillHalfWayLeavesTheEarlierFile() {
        const ScratchFolder folder;
        const fs::path file = folder.write("cuts.toml", earlier);
        const pid_t child = startChild([&] {
            limitFileSize([](int) { raise(SIGKILL); });
            writeFileAtomically(file, later);
            return 0;
        });
        QCOMPARE(outcomeOf(child), -SIGKILL);
        QVERIFY(folder.read("cuts.toml") == earlier);
        writeFileAtomically(file, later);
        QVERIFY(folder.read("cuts.toml") == later);
    }

    void aKillAtAnyMomentLeavesAWholeFile() {
        const ScratchFolder folder;
        const fs::path file = folder.write("cuts.toml", earlier);
        for (int microseconds = 0; microseconds < 20'000; microseconds += 700) {
            const pid_t child = startChild([&]() -> int {
                for (bool large = true;; large = !large)
                    writeFileAtomically(file, large ? later : earlier);
            });
            QVERIFY(child > 0);
            usleep(microseconds);
            kill(child, SIGKILL);
            QCOMPARE(outcomeOf(child), -SIGKILL);
            const std::string content = folder.read("cuts.toml");
            QVERIFY(content == earlier || content == later);
        }
    }
};

QTEST_GUILESS_MAIN(SavingTest)
#include "SavingTest.moc"
