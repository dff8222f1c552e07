#include "engine/io/event/ImporterProcess.h"

#include "engine/io/Samples.h"
#include "engine/io/text/FileError.h"

#include <algorithm>
#include <condition_variable>
#include <csignal>
#include <mutex>
#include <utility>

#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace tracklens {
namespace {

thread_local std::stop_token importStop;

/// One importer, which answers one request at a time. A message is a count and that many strings, each after its
/// length; the numbers end in a line break.
class ImporterProcess {
public:
    explicit ImporterProcess(std::vector<std::string> command) : m_errors(memfd_create("importer", MFD_CLOEXEC)) {
        command.emplace_back("serve");
        std::vector<char*> arguments(command.size() + 1);
        std::ranges::transform(command, arguments.begin(), [](std::string& word) { return word.data(); });
        int ends[2] = {-1, -1};
        int problem = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0 ? 0 : errno;
        m_socket = ends[0];
        posix_spawn_file_actions_t files;
        posix_spawn_file_actions_init(&files);
        posix_spawn_file_actions_adddup2(&files, ends[1], STDIN_FILENO);
        posix_spawn_file_actions_adddup2(&files, m_errors, STDOUT_FILENO);
        posix_spawn_file_actions_adddup2(&files, m_errors, STDERR_FILENO);
        posix_spawnattr_t attributes;
        posix_spawnattr_init(&attributes);
        posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP); // Ctrl-C is for us to answer
        if (problem == 0)
            problem = posix_spawn(&m_id, arguments[0], &files, &attributes, arguments.data(), environ);
        posix_spawnattr_destroy(&attributes);
        posix_spawn_file_actions_destroy(&files);
        close(ends[1]);
        if (problem != 0) {
            close(m_socket);
            close(m_errors);
            throw Error(concat("cannot start ", command[0], ": ", std::generic_category().message(problem)));
        }
    }

    ImporterProcess(const ImporterProcess&) = delete;
    ImporterProcess& operator=(const ImporterProcess&) = delete;

    ~ImporterProcess() {
        if (isAlive()) {
            kill(m_id, SIGKILL);
            waitpid(m_id, nullptr, 0);
        }
        close(m_socket);
        close(m_errors);
    }

    /// False also in a fork of the process that started it.
    bool isAlive() const { return waitpid(m_id, nullptr, WNOHANG) == 0; }

    /// It is of no more use after an exception.
    std::vector<std::string> ask(const std::vector<std::string>& request) {
        std::string message = concat(request.size(), '\n');
        for (const std::string& part : request)
            message += concat(part.size(), '\n', part);
        for (std::string_view rest = message; !rest.empty();) {
            const ssize_t sent = send(m_socket, rest.data(), rest.size(), MSG_NOSIGNAL);
            if (sent < 0 && errno != EINTR)
                failWithLastOutput();
            rest.remove_prefix(std::max<ssize_t>(sent, 0));
        }
        m_waitsSinceStop = 0;
        std::vector<std::string> answer(receiveNumber());
        for (std::string& part : answer)
            part = receive(receiveNumber());
        return answer;
    }

private:
    std::size_t receiveNumber() {
        std::size_t number = 0;
        for (char digit = receive(1)[0]; digit != '\n'; digit = receive(1)[0])
            number = 10 * number + (digit - '0');
        return number;
    }

    std::string receive(std::size_t size) {
        // An answer that is about to come is cheaper than a new process.
        constexpr int waitMs = 50;
        constexpr int mostWaitsAfterStop = 8;
        std::string bytes(size, 0);
        for (std::size_t done = 0; done < size;) {
            if (pollfd wanted{m_socket, POLLIN, 0}; poll(&wanted, 1, waitMs) <= 0) {
                if (importStop.stop_requested() && ++m_waitsSinceStop > mostWaitsAfterStop)
                    throw Cancelled();
                continue;
            }
            const ssize_t count = read(m_socket, &bytes[done], size - done);
            if (count == 0 || (count < 0 && errno != EINTR))
                failWithLastOutput();
            done += std::max<ssize_t>(count, 0);
        }
        return bytes;
    }

    [[noreturn]] void failWithLastOutput() const {
        std::string words(400, 0);
        const off_t start = std::max<off_t>(lseek(m_errors, 0, SEEK_END) - std::ssize(words), 0);
        words.resize(std::max<ssize_t>(pread(m_errors, words.data(), words.size(), start), 0));
        words.erase(words.find_last_not_of('\n') + 1);
        throw Error("the importer ended without an answer: " +
                    (words.empty() ? "the file may be damaged, or too large for the memory"
                                   : printable(words.substr(words.rfind('\n') + 1))));
    }

    int m_errors; ///< a file in memory, with all that it has printed
    int m_socket = -1;
    pid_t m_id = 0;
    int m_waitsSinceStop = 0;
};

/// Starts importers as they are needed, and keeps them with their open files. Each ends when its socket closes.
class ImporterPool {
public:
    std::vector<std::string> ask(const std::vector<std::string>& request) {
        std::unique_ptr<ImporterProcess> process = take();
        try {
            if (!process)
                process = std::make_unique<ImporterProcess>(importerCommand());
            std::vector<std::string> answer = process->ask(request);
            giveBack(std::move(process));
            return answer;
        } catch (...) {
            giveBack(nullptr);
            throw;
        }
    }

private:
    /// Null if a new one is to be started.
    std::unique_ptr<ImporterProcess> take() {
        constexpr int mostProcesses = 4; // each takes about 150 MB
        std::unique_lock lock(m_mutex);
        if (!m_freed.wait(lock, importStop, [this] { return m_busy < mostProcesses; }))
            throw Cancelled();
        ++m_busy;
        std::erase_if(m_idle, [](const auto& process) { return !process->isAlive(); });
        if (m_idle.empty())
            return nullptr;
        std::unique_ptr<ImporterProcess> last = std::move(m_idle.back());
        m_idle.pop_back();
        return last;
    }

    void giveBack(std::unique_ptr<ImporterProcess> process) {
        const std::lock_guard lock(m_mutex);
        --m_busy;
        if (process)
            m_idle.push_back(std::move(process));
        m_freed.notify_one();
    }

    std::mutex m_mutex;
    std::condition_variable_any m_freed;
    std::vector<std::unique_ptr<ImporterProcess>> m_idle;
    int m_busy = 0;
};

} // namespace

std::vector<std::string> importerCommand() {
    const std::filesystem::path folder = installPrefix() / "lib/tracklens";
    if (std::error_code ignored; !std::filesystem::exists(folder / "python3", ignored))
        return {};
    // -I keeps out the PYTHONPATH and PYTHONHOME of an experiment's software.
    return {folder / "python3", "-I", "-c",
            "import sys; sys.path.insert(0, sys.argv.pop(1)); from tracklens_importers.main import main; exit(main())",
            folder / "python"};
}

std::vector<std::string> askImporter(const std::filesystem::path& file, const std::vector<std::string>& request) {
    static ImporterPool pool;
    if (importerCommand().empty())
        failIn(file.string(), noImporters);
    ImportStop::check();
    std::vector<std::string> answer;
    try {
        answer = pool.ask(request);
    } catch (const Cancelled&) {
        throw;
    } catch (const Error& error) {
        failIn(file.string(), error.what());
    }
    if (answer.at(0) != "ok")
        throw Error(printable(answer.at(1)));
    answer.erase(answer.begin());
    return answer;
}

ImportStop::ImportStop(std::stop_token stop) : m_outer(std::exchange(importStop, std::move(stop))) {}

ImportStop::~ImportStop() {
    importStop = m_outer;
}

void ImportStop::check() {
    if (importStop.stop_requested())
        throw Cancelled();
}

} // namespace tracklens
