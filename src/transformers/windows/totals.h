#pragma once

#include "transformers/transform.h"

namespace ddfconv {

/// The same rows, with GROUP BY and a join in place of the windows that aggregate whole partitions, where that is
/// faster. Windows of one partitioning over one table stay: they read better, and DuckDB does the same for them itself.
sql::Query JoinTotals(sql::Query query, Scope& scope);

}  // namespace ddfconv
