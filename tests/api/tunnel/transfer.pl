# Usage: perl transfer.pl FILE OWN-ADDRESS FAR-ADDRESS
#
# Sends the file over TCP to the far address, which a reflecting client turns into the own one, and
# prints what arrives.
use strict;
use warnings;
use IO::Socket::IP;

my ($file, $own, $far) = @ARGV;
my $listener = IO::Socket::IP->new(LocalHost => $own, Listen => 1) or die "cannot listen: $@";

sub copy {
    my ($from, $to) = @_;
    while (sysread $from, my $bytes, 1 << 20) {
        print {$to} $bytes or die "cannot write: $!";
    }
    close $to or die "cannot write: $!";
}

if (fork == 0) {
    open my $input, '<:raw', $file or die "cannot read $file: $!";
    copy($input, IO::Socket::IP->new(PeerHost => $far, PeerPort => $listener->sockport) // die "cannot connect: $@");
    exit;
}
copy(scalar $listener->accept, \*STDOUT);
