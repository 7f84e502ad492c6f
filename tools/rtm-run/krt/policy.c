/* Walks the rules as the kernel does, but for all the addresses of a prefix at once. */
#include "rtm-run/krt/policy.h"

#include "rtm-run/owner/owner.h"

enum {
    MAIN_RULE_PRIORITY = 32766 /* of the rule that Linux itself makes for the main table */
};

static bool includes(const struct prefix *outer, const struct prefix *inner)
{
    return outer->length <= inner->length && prefix_covers(outer, inner);
}

static bool overlap(const struct prefix *a, const struct prefix *b)
{
    return includes(a, b) || includes(b, a);
}

static bool takes_whole(const struct rule *rule, const struct prefix *prefix)
{
    return rule->is_inverted ? !rule->fits_ordinary || !overlap(&rule->destination, prefix)
                             : rule->fits_ordinary && includes(&rule->destination, prefix);
}

static bool passes_by(const struct rule *rule, const struct prefix *prefix)
{
    return prefix->length <= rule->suppressed_length;
}

static bool table_takes(const struct policy *policy, const struct rule *rule, struct prefix prefix)
{
    for (; !passes_by(rule, &prefix); prefix = prefix_cut(prefix, prefix.length - 1)) {
        const struct dest *dest = rib_find(policy->foreign->rib, &prefix);

        for (const struct route *each = dest ? dest->foreign : NULL; each; each = each->next) {
            if (each->kernel_table == rule->table)
                return each->nexthops->type != ROUTE_NONE;
        }
        if (prefix.length == 0)
            break;
    }
    return false;
}

static bool diverts(const struct policy *policy, const struct rule *rule,
                    const struct prefix *prefix)
{
    if (rule->action == FR_ACT_TO_TBL)
        return rule->table != RT_TABLE_LOCAL && table_takes(policy, rule, *prefix);
    return rule->action != FR_ACT_NOP && rule->action != FR_ACT_GOTO;
}

struct policy_verdict policy_judge(const struct policy *policy, const struct prefix *prefix)
{
    const struct rules *rules = &policy->rules[prefix->family];
    struct policy_verdict verdict = {0};
    uint32_t least_priority = 0;

    for (size_t i = 0; i < rules->count; i++) {
        const struct rule *rule = &rules->at[i];
        const bool is_ours = rule->action == FR_ACT_TO_TBL && rule->table == policy->params->table;

        if (rule->priority < least_priority || !takes_whole(rule, prefix))
            continue;
        if (is_ours && !passes_by(rule, prefix))
            return verdict;
        if (is_ours)
            verdict.suppressed = (struct overruling){OVERRULED_BY_RULE, rule->priority};
        if (!is_ours && diverts(policy, rule, prefix)) {
            verdict.diverted = (struct overruling){OVERRULED_BY_RULE, rule->priority};
            break;
        }
        if (rule->action == FR_ACT_GOTO)
            least_priority = rule->target;
    }
    if (policy->params->table != RT_TABLE_MAIN &&
        (verdict.diverted.cause == NOT_OVERRULED || verdict.diverted.number == MAIN_RULE_PRIORITY))
        verdict.diverted = (struct overruling){OVERRULED_BY_TABLE, policy->params->table};
    return verdict;
}

static void take_route(const struct kroute *kroute, void *context)
{
    struct policy *policy = context;

    if (!is_protocol_of(policy->params, kroute->protocol))
        foreign_add(policy->foreign, kroute, 0);
}

/* The table is read at once, since a scan of all tables would leave the verdicts wrong meanwhile.
 */
static void follow_table(struct policy *policy, const struct rule *rule)
{
    const enum family family = rule->destination.family;

    if (rule->action == FR_ACT_TO_TBL && (rule->fits_ordinary || rule->is_inverted) &&
        rule->table != RT_TABLE_LOCAL && rule->table != RT_TABLE_MAIN &&
        rule->table != RT_TABLE_UNSPEC && rule->table != policy->params->table &&
        foreign_follow_table(policy->foreign, family, rule->table))
        for_each_route(family, rule->table, take_route, policy);
}

bool policy_update(struct policy *policy)
{
    if (!policy->is_followed || !policy->is_outdated)
        return false;
    policy->is_outdated = false;
    for (enum family family = 0; family < FAMILY_COUNT; family++) {
        rules_load(&policy->rules[family], family);
        for (size_t i = 0; i < policy->rules[family].count; i++)
            follow_table(policy, &policy->rules[family].at[i]);
    }
    return true;
}
