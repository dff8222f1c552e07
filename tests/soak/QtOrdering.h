#pragma once

#include <QObject>

namespace tracklens::test {

/// ThreadSanitizer cannot see into Qt. This tells it the three orderings that Qt promises and Job relies on, and
/// no others: starting a job comes before the job, posting a call before the call, and a job before its pool's end.
/// The linker routes the calls into Qt through QtOrdering.cpp.
class QtOrdering : public QObject {
public:
    QtOrdering();

protected:
    bool eventFilter(QObject* receiver, QEvent* event) override;
};

} // namespace tracklens::test
