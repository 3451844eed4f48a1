#include "bench/measure/conditions.h"

#include <limits.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "bench/measure/topology.h"
#include "build_facts.h"
#include "scenes/base/allocate.h"
#include "scenes/files/input_file.h"

// The text of a small system file, for the caller to free; empty if it cannot be read.
static char *system_text(const char *folder, const char *name) {
    char *path = format_text("%s%s", folder, name);
    file_bytes file;
    failure ignored;
    const bool found = read_file(path, MEBIBYTES(1), &file, &ignored);
    free(path);
    return found ? file.bytes : allocate(1, 1);
}

// Version 2 has "quota period" in one file, and version 1 a file for each.
static double group_quota(const char *folder) {
    char *both = system_text(folder, "/cpu.max");
    char *quota = system_text(folder, "/cpu.cfs_quota_us");
    char *period = system_text(folder, "/cpu.cfs_period_us");
    const char *space = strchr(both, ' ');
    const double time = strtod(space ? both : quota, NULL);
    const double in_every = strtod(space ? space : period, NULL);
    free(both);
    free(quota);
    free(period);
    return time > 0 && in_every > 0 ? time / in_every : 0;
}

double cpu_quota_from(const char *membership_path, const char *hierarchy_path) {
    char *membership = system_text(membership_path, ""), *rest = membership;
    double tightest = 0;
    // A line is "number:controllers:group", and version 2 names no controllers.
    for (char *line = NULL; (line = strsep(&rest, "\n"));) {
        strsep(&line, ":");
        const char *controllers = strsep(&line, ":");
        if (!line) {
            continue;
        }
        char *folder = format_text("%s/%s%s", hierarchy_path, controllers, line);
        char *group = folder + strlen(folder) - strlen(line);
        for (char *end = strchr(group, '\0'); end; end = strrchr(group, '/')) {
            *end = '\0';
            const double quota = group_quota(folder);
            tightest = quota > 0 && (tightest == 0 || quota < tightest) ? quota : tightest;
        }
        free(folder);
    }
    free(membership);
    return tightest;
}

double cpu_quota(void) { return cpu_quota_from("/proc/self/cgroup", "/sys/fs/cgroup"); }

bool frequency_scales(void) {
    char *folder = format_text("/sys/devices/system/cpu/cpu%d/cpufreq",
                               hwloc_bitmap_first(this_topology()->allowed));
    char *governor = system_text(folder, "/scaling_governor");
    const bool scales = governor[0] && strcmp(governor, "performance\n") != 0;
    free(folder);
    free(governor);
    return scales;
}

// Emulators pass off the program as /proc/self/exe, but leave the thread's own link alone.
bool is_emulated(void) {
    char claimed[PATH_MAX] = "", real[PATH_MAX] = "";
    const bool known = readlink("/proc/self/exe", claimed, sizeof claimed - 1) > 0 &&
                       readlink("/proc/thread-self/exe", real, sizeof real - 1) > 0;
    return (known && strcmp(claimed, real) != 0) || strstr(this_topology()->processor, "QEMU TCG");
}

static void warn_if(bool applies, json_t *warnings, json_t *sentence) {
    if (applies) {
        json_array_append(warnings, sentence);
    }
    json_decref(sentence);
}

json_t *condition_warnings(placement policy, int threads) {
    json_t *all = allocated(json_array());
    // OMP_PROC_BIND=master keeps a whole team in the first thread's place.
    const int processors = omp_get_proc_bind() == omp_proc_bind_master
                               ? omp_get_place_num_procs(0)
                               : placement_processors(policy);
    const int limit = omp_get_thread_limit();
    const int team = threads < limit ? threads : limit;
    const double quota = cpu_quota();
    warn_if(is_emulated(), all,
            json_string("the program is emulated, so its times say nothing about any processor"));
    warn_if(!strstr(BUILD_FLAGS, "-O2") && !strstr(BUILD_FLAGS, "-O3"), all,
            json_string("this build is not optimised; the preset release is"));
    warn_if(strstr(BUILD_FLAGS, "-fsanitize") != NULL, all,
            json_string("this build has sanitizers, which slow it; the preset release has none"));
    warn_if(team > processors, all,
            json_sprintf("oversubscribed: %d threads share %d processor%s", team, processors,
                         processors == 1 ? "" : "s"));
    warn_if(threads > limit, all,
            json_sprintf("OMP_THREAD_LIMIT shrinks teams of %d threads to %d", threads, limit));
    warn_if(quota > 0 && quota < team, all,
            json_sprintf("a CPU quota of %.2f processors throttles teams of %d", quota, team));
    warn_if(frequency_scales(), all,
            json_string("frequency scaling is on; the governor \"performance\" steadies times"));
    return all;
}
