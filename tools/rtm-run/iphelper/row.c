/* What the kernel is to have for a row. */
#include "rtm-run/iphelper/row.h"

#include "rtm-run/iphelper/question.h"
#include "rtm-run/netlink/netlink.h"

uint32_t row_complete_metric(const struct row *row)
{
    const enum family family = family_of_size(row->given.prefix.address_size);

    return helper_complete_metric(row->given.metric, row->interface->families[family].metric);
}

struct action row_action(const struct row *row, const struct options *options)
{
    const struct prefix prefix = prefix_from_helper(&row->given.prefix);
    const uint32_t metric = helper_complete_metric(row_complete_metric(row),
                                                   options->metric_given ? options->metric : 0);
    struct action action = {.verb = MIRROR_FORWARD,
                            .path_count = 1,
                            .has_metric = true,
                            .metric = metric_in_kernel(metric, &prefix),
                            .paths = {row->given.path}};

    if (action_has_gateway(&action)) {
        const struct prefix gateway = gateway_of(&action.paths[0]);

        /* Linux refuses a host that is its own gateway. */
        if (prefix_equal(&gateway, &prefix))
            action.paths[0] =
                (struct mirror_path){.interface_index = row->given.path.interface_index};
    }
    return action;
}

bool row_is_overtaken(const struct row *row, const struct options *options)
{
    const uint32_t taken = row->candidate->action->metric;
    uint32_t first_free = row_action(row, options).metric;

    /* They come by metric. */
    for (const struct candidate *each = row->candidate->entry->foreign;
         each && each->metric <= taken && first_free < taken; each = each->next) {
        if (each->kernel_table != options->table)
            continue;
        if (each->metric > first_free)
            return true;
        first_free += each->metric == first_free;
    }
    return false;
}
