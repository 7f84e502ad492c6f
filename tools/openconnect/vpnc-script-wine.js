// Usage: openconnect.exe --script vpnc-script-wine.js SERVER
//
// Configures OpenConnect's tunnel under Wine, with this project's netsh.exe. The script that comes
// with OpenConnect reads its commands' output from a pipe, which Wine's script host cannot do.
//
// OpenConnect passes the server's settings in the environment, and waits ten seconds at most. So the
// commands go to netsh in a file, and not one at a time. The language is JScript, that is ECMAScript 3.

/**
 * @typedef {{name: string, bits: number, variable: string, split: string}} Family
 * @typedef {{family: Family, bits: string}} Prefix  The leading bits, as the characters 0 and 1
 * @typedef {{prefix: Prefix, link: string, gateway: string, metric: number}} Route
 */

/** @type {Family} */
var IPV4 = {name: "ipv4", bits: 32, variable: "INTERNAL_IP4_", split: "CISCO_SPLIT_"};
/** @type {Family} */
var IPV6 = {name: "ipv6", bits: 128, variable: "INTERNAL_IP6_", split: "CISCO_IPV6_SPLIT_"};

var shell = WScript.CreateObject("WScript.Shell");
var files = WScript.CreateObject("Scripting.FileSystemObject");
var environment = shell.Environment("Process");

/** @type {(name: string) => string} */
function setting(name) {
    return environment.Item(name);
}

/** @type {(name: string) => string} */
function numberIn(name) {
    if (!/^\d+$/.test(setting(name)))
        throw new Error(name + " is not a number: " + setting(name));
    return setting(name);
}

/** @type {(text: string) => string[]} */
function words(text) {
    return text.match(/\S+/g) || [];
}

// ---- Prefixes. Whatever the server sent is parsed and printed again, so none of it reaches netsh as text.

/** @type {(groups: string[], radix: number, width: number) => string} */
function bitsOf(groups, radix, width) {
    var bits = "";
    for (var i = 0; i < groups.length; i++)
        bits += (parseInt(groups[i], radix) + (1 << width)).toString(2).slice(1);
    return bits;
}

/** @type {(address: string) => string} */
function addressBits(address) {
    if (/^\d{1,3}(\.\d{1,3}){3}$/.test(address))
        return bitsOf(address.split("."), 10, 8);

    var parts = /^([\da-f:]*:[\da-f]*?)(\d+\.[\d.]+)?$/i.exec(address);
    if (!parts)
        return "";
    var sides = parts[1].split("::");
    var head = bitsOf(sides[0].match(/[^:]+/g) || [], 16, 16);
    var tail = bitsOf((sides[1] || "").match(/[^:]+/g) || [], 16, 16) + addressBits(parts[2] || "");
    while (sides.length == 2 && head.length + tail.length < IPV6.bits)
        head += "0";
    return head + tail;
}

/**
 * Takes ADDRESS or ADDRESS/LENGTH, and drops the host bits.
 * @type {(text: string) => Prefix}
 */
function parsePrefix(text) {
    var parts = /^([^\/%]*)(%\w+)?(\/(\d+))?$/.exec(text);
    var family = text.indexOf(":") < 0 ? IPV4 : IPV6;
    var bits = parts ? addressBits(parts[1]) : "";
    if (!parts || bits.length != family.bits || Number(parts[4]) > family.bits)
        throw new Error("not an address: " + text);
    return {family: family, bits: parts[4] ? bits.slice(0, Number(parts[4])) : bits};
}

/** @type {(prefix: Prefix) => string} */
function addressText(prefix) {
    var width = prefix.family == IPV4 ? 8 : 16;
    var groups = [];
    for (var at = 0; at < prefix.family.bits; at += width) {
        var group = parseInt((prefix.bits.substr(at, width) + "0000000000000000").slice(0, width), 2);
        groups.push(group.toString(prefix.family == IPV4 ? 10 : 16));
    }
    return groups.join(prefix.family == IPV4 ? "." : ":");
}

/** @type {(prefix: Prefix) => string} */
function prefixText(prefix) {
    return addressText(prefix) + "/" + prefix.bits.length;
}

/** @type {(outer: Prefix, inner: Prefix) => boolean} */
function covers(outer, inner) {
    return outer.family == inner.family && inner.bits.slice(0, outer.bits.length) == outer.bits;
}

/** @type {(prefixes: Prefix[]) => Prefix[]} */
function distinct(prefixes) {
    /** @type {Object<string, boolean>} */
    var seen = {};
    var result = [];
    for (var i = 0; i < prefixes.length; i++) {
        var key = prefixes[i].family.name + prefixes[i].bits;
        if (!seen[key])
            result.push(prefixes[i]);
        seen[key] = true;
    }
    return result;
}

/**
 * The server's list of what to include in the tunnel, "INC", or to exclude from it, "EXC".
 * @type {(family: Family, kind: string) => Prefix[]}
 */
function splitList(family, kind) {
    var name = family.split + kind;
    var prefixes = [];
    for (var i = 0, count = Number(setting(name)); i < count; i++)
        prefixes.push(parsePrefix(setting(name + "_" + i + "_ADDR") + "/" + setting(name + "_" + i + "_MASKLEN")));
    return prefixes;
}

// ---- netsh

/** @type {(suffix: string) => string} */
function scratchFile(suffix) {
    return setting("TEMP") + "\\openconnect-" + numberIn("VPNPID") + "." + suffix;
}

/** @type {(path: string, lines: string[]) => void} */
function writeLines(path, lines) {
    var file = files.CreateTextFile(path, true);
    file.Write(lines.join("\r\n") + "\r\n");
    file.Close();
}

/**
 * Runs the commands of a file, and deletes it.
 * @type {(path: string) => {status: number, output: string}}
 */
function runFile(path) {
    var answer = scratchFile("out");
    var status = shell.Run('cmd.exe /c netsh.exe -f "' + path + '" >"' + answer + '" 2>&1', 0, true);
    var file = files.OpenTextFile(answer);
    var output = file.AtEndOfStream ? "" : file.ReadAll();
    file.Close();
    files.DeleteFile(answer);
    files.DeleteFile(path);
    return {status: status, output: output};
}

/** @type {(commands: string[]) => string} */
function netsh(commands) {
    writeLines(scratchFile("in"), commands);
    var result = runFile(scratchFile("in"));
    if (result.status != 0)
        throw new Error("netsh failed:\n" + result.output.replace(/\r/g, "").replace(/^(Ok\.)?\n/gm, ""));
    return result.output;
}

/** @type {(verb: string, prefix: Prefix, link: string, gateway: string) => string} */
function routeCommand(verb, prefix, link, gateway) {
    return ["interface", prefix.family.name, verb, "route", prefixText(prefix), link, gateway, "store=active"].join(" ");
}

// ---- What stays outside the tunnel

/**
 * The routes of the other links. Each metric includes the link's.
 * @type {() => Route[]}
 */
function outerRoutes() {
    var lines = netsh(["interface ipv4 show interfaces", "interface ipv4 show route",
                       "interface ipv6 show interfaces", "interface ipv6 show route"]).split(/\r?\n/);
    /** @type {Object<string, number>} */
    var linkMetrics = {};
    var routes = [];
    for (var i = 0; i < lines.length; i++) {
        var link = /^\s*(\d+)\s+(\d+)\s/.exec(lines[i]);
        var route = /^\w+\s+\w+\s+(\d+)\s+(\S+\/\d+)\s+(\d+)\s+(.*)/.exec(lines[i]);
        if (link)
            linkMetrics[link[1]] = Number(link[2]);
        if (route && route[3] != setting("TUNIDX")) {
            // An on-link route has its link's name in the place of a gateway.
            routes.push({prefix: parsePrefix(route[2]), link: route[3], gateway: addressBits(route[4]) ? route[4] : "",
                         metric: Number(route[1]) + linkMetrics[route[3]]});
        }
    }
    return routes;
}

/** @type {(route: Route, other: Route) => boolean} */
function beats(route, other) {
    var longer = route.prefix.bits.length - other.prefix.bits.length;
    return longer > 0 || (longer == 0 && route.metric < other.metric);
}

/** @type {(routes: Route[], prefix: Prefix) => Route | null} */
function bestRoute(routes, prefix) {
    var best = null;
    for (var i = 0; i < routes.length; i++) {
        if (covers(routes[i].prefix, prefix) && (!best || beats(routes[i], best)))
            best = routes[i];
    }
    return best;
}

/**
 * Keeps the server and the excluded prefixes on the way that they take without the tunnel.
 * @type {() => void}
 */
function pinOuterRoutes() {
    var prefixes = distinct([parsePrefix(setting("VPNGATEWAY"))].concat(splitList(IPV4, "EXC"), splitList(IPV6, "EXC")));
    var routes = outerRoutes();
    var commands = [];
    var undoing = [];
    for (var i = 0; i < prefixes.length; i++) {
        var way = bestRoute(routes, prefixes[i]);
        if (way && way.prefix.bits != prefixes[i].bits) {
            commands.push(routeCommand("add", prefixes[i], way.link, way.gateway));
            undoing.push(routeCommand("delete", prefixes[i], way.link, way.gateway));
        }
    }
    writeLines(scratchFile("undo"), undoing);
    netsh(commands);
}

/**
 * A deletion may fail, since a route goes with its link.
 * @type {() => void}
 */
function unpinOuterRoutes() {
    if (files.FileExists(scratchFile("undo")))
        runFile(scratchFile("undo"));
}

// ---- The tunnel. All of this goes with the adapter.

/**
 * The commands for one family, or none if the server gave no address of it.
 * @type {(family: Family, link: string) => string[]}
 */
function tunnelCommands(family, link) {
    var address = setting(family.variable + "ADDRESS");
    if (!address)
        return [];

    var context = "interface " + family.name + " ";
    var commands = [context + "set subinterface " + link + " mtu=" + numberIn("INTERNAL_IP4_MTU") + " store=active",
                    context + "add address " + link + " " + prefixText(parsePrefix(address)) + " store=active"];

    // Two halves stand for the default route, and win over the machine's whatever its metric is.
    var included = splitList(family, "INC");
    /** @type {Prefix[]} */
    var prefixes = [];
    var i;
    if (included.length == 0)
        included.push({family: family, bits: ""});
    for (i = 0; i < included.length; i++)
        prefixes = prefixes.concat(included[i].bits ? included[i] : [{family: family, bits: "0"}, {family: family, bits: "1"}]);
    if (setting(family.variable + "NETMASK"))
        prefixes.push(parsePrefix(family == IPV4 ? address + "/" + setting("INTERNAL_IP4_NETMASKLEN") : setting("INTERNAL_IP6_NETMASK")));

    // This variable has the servers of both families.
    var servers = words(setting("INTERNAL_IP4_DNS"));
    for (i = 0; i < servers.length; i++) {
        var server = parsePrefix(servers[i]);
        if (server.family == family) {
            commands.push(context + "add dnsservers " + link + " " + addressText(server) + " validate=no");
            prefixes.push(server);
        }
    }

    prefixes = distinct(prefixes);
    for (i = 0; i < prefixes.length; i++) {
        if (prefixes[i].bits != parsePrefix(address).bits)
            commands.push(routeCommand("add", prefixes[i], link, ""));
    }
    return commands;
}

/** @type {(reason: string) => void} */
function main(reason) {
    // Before it reconnects, the machine may have moved to another network.
    if (reason == "disconnect" || reason == "attempt-reconnect")
        unpinOuterRoutes();
    if (reason == "connect" || reason == "attempt-reconnect")
        pinOuterRoutes();
    if (reason == "connect")
        netsh(tunnelCommands(IPV4, numberIn("TUNIDX")).concat(tunnelCommands(IPV6, numberIn("TUNIDX"))));
}

try {
    main(setting("reason"));
} catch (error) {
    var message = /** @type {Error} */ (error).message;
    // Unless OpenConnect has a console, it hides what its script prints.
    WScript.Echo(WScript.ScriptName + ": " + message);
    writeLines(setting("TEMP") + "\\vpnc-script-wine.log", [message]);
    // OpenConnect would go on and say that it is connected, while packets or queries pass the tunnel by.
    if (setting("reason") == "connect") {
        unpinOuterRoutes();
        shell.Run("taskkill.exe /f /pid " + numberIn("VPNPID"), 0, true);
    }
    WScript.Quit(1);
}
