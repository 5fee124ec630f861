<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="scenario-runner" tests="7" skipped="2" failures="4" errors="0">
    <testsuite name="outcomes.yaml" tests="7" skipped="2" errors="0" failures="4" time="1.742">
        <properties>
            <property name="backend" value="cpu"/>
            <property name="runtime_version" value="1.0"/>
            <property name="libraries" value=""/>
            <property name="devices" value="cpu device 0 (x86_64)"/>
            <property name="host" value="lab-1"/>
            <property name="os" value="linux"/>
            <property name="runner_version" value="0.1.0"/>
            <property name="seed" value="0"/>
            <property name="label" value="sample"/>
            <property name="shard" value="1/1"/>
        </properties>
        <testcase name="outcomes[ending=pass]" classname="cpu.outcomes" time="0.267">
            <properties>
                <property name="param.ending" value="pass"/>
                <property name="param.naps" value="4"/>
                <property name="rate.moved" value="3317.5797230788003"/>
                <property name="rate.nap" value="33.17579723078801"/>
            </properties>
            <system-out>pass
</system-out>
        </testcase>
        <testcase name="outcomes[ending=fail]" classname="cpu.outcomes" time="0.259">
            <properties>
                <property name="param.ending" value="fail"/>
                <property name="param.naps" value="4"/>
                <property name="rate.moved" value="3283.2356983853556"/>
                <property name="rate.nap" value="32.83235698385356"/>
            </properties>
            <failure message="outcomes.yaml:15: cpuSetDevice returned invalid_device, expected success" type="fail">outcomes.yaml:15: cpuSetDevice returned invalid_device, expected success
    ╭─[outcomes.yaml:15:13]
 14 │ routines:
 15 │   misstep: [set_device: 99]
    ·             ──────────
 16 │ steps:
    ╰────
in a routine used at outcomes.yaml:20
its files are kept in /tmp/scenario-runner-JjLSEu
note: `mark` and `range` did nothing: the cpu back end has no marker library
attempts: fail, fail
moved  400 B at 3.28 kB/s
nap    4 samples: mean 30.1ms, p50 30.1ms, p99 30.1ms, slowest 30.1ms, clock 59ns
rerun: scenario-runner run outcomes.yaml --id &apos;outcomes[ending=fail]&apos; --backend cpu --seed 0 --set &apos;naps=4&apos; --timeout-multiplier 2</failure>
            <rerunFailure time="0.127" message="outcomes.yaml:15: cpuSetDevice returned invalid_device, expected success" type="fail">
                <stackTrace>outcomes.yaml:15: cpuSetDevice returned invalid_device, expected success
    ╭─[outcomes.yaml:15:13]
 14 │ routines:
 15 │   misstep: [set_device: 99]
    ·             ──────────
 16 │ steps:
    ╰────
in a routine used at outcomes.yaml:20
its files are kept in /tmp/scenario-runner-zrGpS8
note: `mark` and `range` did nothing: the cpu back end has no marker library
moved  400 B at 3.28 kB/s
nap    4 samples: mean 30.1ms, p50 30.1ms, p99 30.1ms, slowest 30.1ms, clock 59ns</stackTrace>
                <system-out>fail
</system-out>
            </rerunFailure>
            <system-out>fail
</system-out>
        </testcase>
        <testcase name="outcomes[ending=crash]" classname="cpu.outcomes" time="0.264">
            <properties>
                <property name="param.ending" value="crash"/>
                <property name="param.naps" value="4"/>
                <property name="rate.moved" value="3157.3544221033812"/>
                <property name="rate.nap" value="31.573544221033814"/>
            </properties>
            <failure message="outcomes.yaml:21: SIGSEGV: thread main was at `signal`" type="crash">outcomes.yaml:21: SIGSEGV: thread main was at `signal`
    ╭─[outcomes.yaml:21:6]
 20 │   - {use: misstep, when: ending == &quot;fail&quot; or ending == &quot;known&quot;}
 21 │   - {signal: SIGSEGV, when: ending == &quot;crash&quot;}
    ·      ──────
 22 │   - when: ending == &quot;hang&quot;
    ╰────
  thread  line  pass  in      for
▶ main    21    -     signal  0.000s
its files are kept in /tmp/scenario-runner-R3pjf2
note: `mark` and `range` did nothing: the cpu back end has no marker library
attempts: crash, crash
moved  400 B at 3.16 kB/s
nap    4 samples: mean 30.1ms, p50 30.1ms, p99 30.1ms, slowest 30.1ms, clock 59ns
rerun: scenario-runner run outcomes.yaml --id &apos;outcomes[ending=crash]&apos; --backend cpu --seed 0 --set &apos;naps=4&apos; --timeout-multiplier 2</failure>
            <rerunFailure time="0.127" message="outcomes.yaml:21: SIGSEGV: thread main was at `signal`" type="crash">
                <stackTrace>outcomes.yaml:21: SIGSEGV: thread main was at `signal`
    ╭─[outcomes.yaml:21:6]
 20 │   - {use: misstep, when: ending == &quot;fail&quot; or ending == &quot;known&quot;}
 21 │   - {signal: SIGSEGV, when: ending == &quot;crash&quot;}
    ·      ──────
 22 │   - when: ending == &quot;hang&quot;
    ╰────
  thread  line  pass  in      for
▶ main    21    -     signal  0.000s
its files are kept in /tmp/scenario-runner-ZPoRvS
note: `mark` and `range` did nothing: the cpu back end has no marker library
moved  400 B at 3.29 kB/s
nap    4 samples: mean 30.1ms, p50 30.1ms, p99 30.1ms, slowest 30.1ms, clock 59ns</stackTrace>
                <system-out>crash
</system-out>
            </rerunFailure>
            <system-out>crash
</system-out>
        </testcase>
        <testcase name="outcomes[ending=hang]" classname="cpu.outcomes" time="0.680">
            <properties>
                <property name="param.ending" value="hang"/>
                <property name="param.naps" value="4"/>
                <property name="rate.moved" value="430.1763407570302"/>
                <property name="rate.nap" value="4.301763407570302"/>
            </properties>
            <failure message="outcomes.yaml:23: stalled for more than 200ms: thread main is in cpuDeviceSynchronize" type="hang">outcomes.yaml:23: stalled for more than 200ms: thread main is in cpuDeviceSynchronize
    ╭─[outcomes.yaml:23:48]
 22 │   - when: ending == &quot;hang&quot;
 23 │     steps: [hold: {gate: shut, via: callback}, sync_device]
    ·                                                ───────────
 24 │   - mark: the end
    ╰────
  thread    line  pass  in                    for
▶ main      23    -     cpuDeviceSynchronize  0.204s
  callback  23    -     hold                  0.204s
┊ main:
┊   syscall (libc.so.6)
┊   (the runner)
┊   __libc_start_call_main (libc.so.6)
┊   __libc_start_main@@GLIBC_2.34 (libc.so.6)
┊   (the runner)
┊ callback:
┊   syscall (libc.so.6)
┊   (the runner)
┊   start_thread (libc.so.6)
┊   __clone3 (libc.so.6)
its files are kept in /tmp/scenario-runner-vbgLQe
note: `mark` and `range` did nothing: the cpu back end has no marker library
attempts: hang, hang
moved  400 B at 430 B/s
nap    4 samples: mean 30.1ms, p50 30.1ms, p99 30.1ms, slowest 30.1ms, clock 59ns
rerun: scenario-runner run outcomes.yaml --id &apos;outcomes[ending=hang]&apos; --backend cpu --seed 0 --set &apos;naps=4&apos; --timeout-multiplier 2</failure>
            <rerunFailure time="0.337" message="outcomes.yaml:23: stalled for more than 200ms: thread main is in cpuDeviceSynchronize" type="hang">
                <stackTrace>outcomes.yaml:23: stalled for more than 200ms: thread main is in cpuDeviceSynchronize
    ╭─[outcomes.yaml:23:48]
 22 │   - when: ending == &quot;hang&quot;
 23 │     steps: [hold: {gate: shut, via: callback}, sync_device]
    ·                                                ───────────
 24 │   - mark: the end
    ╰────
  thread    line  pass  in                    for
▶ main      23    -     cpuDeviceSynchronize  0.209s
  callback  23    -     hold                  0.209s
┊ main:
┊   syscall (libc.so.6)
┊   (the runner)
┊   __libc_start_call_main (libc.so.6)
┊   __libc_start_main@@GLIBC_2.34 (libc.so.6)
┊   (the runner)
┊ callback:
┊   syscall (libc.so.6)
┊   (the runner)
┊   start_thread (libc.so.6)
┊   __clone3 (libc.so.6)
its files are kept in /tmp/scenario-runner-pIVXaH
note: `mark` and `range` did nothing: the cpu back end has no marker library
moved  400 B at 397 B/s
nap    4 samples: mean 30.1ms, p50 30.1ms, p99 30.2ms, slowest 30.2ms, clock 59ns</stackTrace>
                <system-out>hang
</system-out>
            </rerunFailure>
            <system-out>hang
</system-out>
        </testcase>
        <testcase name="outcomes[ending=skip]" classname="cpu.outcomes" time="0.000">
            <properties>
                <property name="param.ending" value="skip"/>
                <property name="param.naps" value="4"/>
            </properties>
            <skipped message="outcomes.yaml:6: requires `ending != &quot;skip&quot;`" type="skip">outcomes.yaml:6: requires `ending != &quot;skip&quot;`</skipped>
        </testcase>
        <testcase name="outcomes[ending=known]" classname="cpu.outcomes" time="0.140">
            <properties>
                <property name="param.ending" value="known"/>
                <property name="param.naps" value="4"/>
                <property name="rate.moved" value="3123.45684150625"/>
                <property name="rate.nap" value="31.2345684150625"/>
            </properties>
            <skipped message="outcomes.yaml:15: cpuSetDevice returned invalid_device, expected success" type="known_failure">outcomes.yaml:15: cpuSetDevice returned invalid_device, expected success
known failure: It is known.
note: `mark` and `range` did nothing: the cpu back end has no marker library
moved  400 B at 3.12 kB/s
nap    4 samples: mean 30.8ms, p50 30.1ms, p99 32.8ms, slowest 32.8ms, clock 59ns</skipped>
            <system-out>known
</system-out>
        </testcase>
        <testcase name="outcomes[ending=fixed]" classname="cpu.outcomes" time="0.131">
            <properties>
                <property name="param.ending" value="fixed"/>
                <property name="param.naps" value="4"/>
                <property name="rate.moved" value="3311.965360816684"/>
                <property name="rate.nap" value="33.11965360816684"/>
            </properties>
            <failure message="outcomes.yaml:8: it passed, but `known_failures` says that it fails here" type="unexpected_pass">outcomes.yaml:8: it passed, but `known_failures` says that it fails here
known failure: It is known.
   ╭─[outcomes.yaml:8:5]
 7 │ known_failures:
 8 │   - {reason: It is known., when: ending == &quot;known&quot; or ending == &quot;fixed&quot;}
   ·     ────────────────────────────────────────────────────────────────────
 9 │ runs: if(ending == &quot;pass&quot;, 2, 1)
   ╰────
note: `mark` and `range` did nothing: the cpu back end has no marker library
moved  400 B at 3.31 kB/s
nap    4 samples: mean 30.2ms, p50 30.1ms, p99 30.4ms, slowest 30.4ms, clock 59ns
rerun: scenario-runner run outcomes.yaml --id &apos;outcomes[ending=fixed]&apos; --backend cpu --seed 0 --set &apos;naps=4&apos; --timeout-multiplier 2 --known-failures known.yaml</failure>
            <system-out>fixed
</system-out>
        </testcase>
    </testsuite>
</testsuites>
