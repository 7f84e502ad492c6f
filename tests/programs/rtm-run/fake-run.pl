#!/usr/bin/env perl
# Usage: fake-run.pl EXPRESSION
#
# Stands in for rtm-run's control socket, in the current folder, to give rtmctl the answers that a
# real run cannot be made to give on cue. Each caller gets the bytes of the expression, which is
# written with the functions of Wire.pm.
use strict;
use warnings;
use FindBin;
use IO::Socket::UNIX;
use lib $FindBin::Bin;
use Wire;

my $answer = eval $ARGV[0] // die $@;
my $socket = IO::Socket::UNIX->new(Local => 'draft', Listen => 8) or die "cannot listen: $!";
rename 'draft', 'control' or die "cannot rename: $!";
$SIG{PIPE} = 'IGNORE';
while (my $caller = $socket->accept) {
    print {$caller} $answer if sysread $caller, my $request, 64;
}
